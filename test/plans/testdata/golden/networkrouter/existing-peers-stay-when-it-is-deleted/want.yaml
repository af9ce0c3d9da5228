writes:
  - 'NetworkRouter vpn/office: revoke: delete entry-2'
  - 'NetworkRouter vpn/office: delete network-2 after listing networks'
