# A host behind Caddy, in containers. docs/reference/deploying.md says how to use it.
name: campaign-ledger

services:
  host:
    build:
      context: ..
      dockerfile: deploy/Containerfile
    command: [campaign, host, /data, --host, 0.0.0.0, --url, "https://${DOMAIN:?write DOMAIN=your.domain in deploy/.env}"]
    restart: unless-stopped
    stop_grace_period: 90s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    volumes:
      - campaigns:/data

  caddy:
    image: docker.io/library/caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
      CAMPAIGN_UPSTREAM: host:8001
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - .:/etc/caddy:ro,z
      - certificates:/data

volumes:
  campaigns:
  certificates:
