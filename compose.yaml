services:
  influencer-stats:
    build: .
    env_file:
      - path: .env
        required: false
    # These are the container's own, whatever .env says.
    environment:
      HOST: 0.0.0.0
      PORT: 8080
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/var/lib/influencer-stats
    init: true
    restart: unless-stopped
    stop_grace_period: 20s
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]

volumes:
  data:
