apiVersion: v2
name: netbird-operator
description: A stand-in for the chart of NetBird's own operator, with the traits that get in the way of an upgrade.
version: 0.8.0
