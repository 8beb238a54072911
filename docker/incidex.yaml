# The Incidex service that both compose files extend.
services:
  incidex:
    image: incidex
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # `incidex serve` listens on loopback, which no published port reaches, so it shares the host's.
    network_mode: host
    environment:
      INCIDEX_USERNAME: incidex
      INCIDEX_PASSWORD: ${INCIDEX_PASSWORD:?run make-passwords.sh first}
      # Without it, the sign-in link with a token would be printed to the container's log.
      INCIDEX_TOKEN: ${INCIDEX_TOKEN:?run make-passwords.sh first}
    volumes:
      - site:/site
      - ./exports:/exports:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
