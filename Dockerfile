# The full image has the compiler that better-sqlite3 needs where it finds no prebuilt binding.
FROM node:24-bookworm AS dependencies
WORKDIR /opt/influencer-stats
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts && npm rebuild better-sqlite3

FROM node:24-bookworm-slim
WORKDIR /opt/influencer-stats
COPY --from=dependencies /opt/influencer-stats ./
COPY src src
COPY mock-youtube mock-youtube
COPY mock-instagram mock-instagram
RUN ln -s /opt/influencer-stats/src/cli.js /usr/local/bin/influencer-stats \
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
