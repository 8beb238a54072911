"""Saved objects for Kibana and OpenSearch Dashboards, and links into them."""
