# Node 24.19 to 24.21 abort with a better-sqlite3 that was compiled for them, so the version is named:
# a plain "24" could be one of those, left in the cache of the machine that builds.
ARG NODE_VERSION=24.24

# The full image has the compiler that better-sqlite3 needs where it finds no prebuilt binding.
FROM node:${NODE_VERSION}-bookworm AS dependencies
WORKDIR /opt/influencer-stats
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts && npm rebuild better-sqlite3

FROM node:${NODE_VERSION}-bookworm-slim
WORKDIR /opt/influencer-stats
COPY --from=dependencies /opt/influencer-stats ./
COPY src src
COPY mock-youtube mock-youtube
COPY mock-instagram mock-instagram
# The command is written here, because a copy from Windows may have lost the line end and the mode
# that cli.js needs to be run by itself.
RUN printf '#!/bin/sh\nexec node /opt/influencer-stats/src/cli.js "$@"\n' >/usr/local/bin/influencer-stats \
  && chmod 755 /usr/local/bin/influencer-stats \
  && install -d -o node -g node /var/lib/influencer-stats

USER node
WORKDIR /var/lib/influencer-stats
VOLUME /var/lib/influencer-stats
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8080
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/ready`).then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["influencer-stats"]
CMD ["serve"]
