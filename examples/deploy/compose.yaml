name: hookcard

x-replica: &replica
  build: ../..
  command: [serve, /cards, --http, "0.0.0.0:8080", --stateless, --redis, "redis://valkey:6379", --metrics, "0.0.0.0:9090", --log-format, json]
  environment:
    HOOKCARD_TOKEN: ${HOOKCARD_TOKEN:?set it to the bearer token that clients will send}
  secrets:
    - {source: shop_token, target: /secrets/shop_token}
  volumes:
    - ./cards:/cards:ro
  depends_on:
    valkey: {condition: service_healthy}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 70s # calls in flight finish first
  restart: unless-stopped

services:
  replica-1: *replica
  replica-2: *replica

  valkey:
    image: valkey/valkey:8-alpine
    command: [valkey-server, --maxmemory, 256mb, --appendonly, "yes"] # a rotated refresh token must survive a restart
    volumes:
      - valkey:/data
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 2s
    restart: unless-stopped

  balancer:
    image: nginx:1.28-alpine
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      # nginx looks the replicas up when it starts.
      replica-1: {condition: service_started, restart: true}
      replica-2: {condition: service_started, restart: true}
    restart: unless-stopped

secrets:
  shop_token:
    environment: SHOP_TOKEN

volumes:
  valkey:
