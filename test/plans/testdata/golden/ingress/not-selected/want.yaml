notices:
  - 'Ingress shop/payroll: NotSelected: annotation netbird.io/access-from has no effect, because no NetworkResource selects the class external. Give the one for the controller''s Service hostnamesFrom: [{ingressClassName: external}] and hostAccess: PerHost'
