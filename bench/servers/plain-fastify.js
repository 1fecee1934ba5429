// What Fastify does with no product behind it.
import Fastify from 'fastify';

const { headers, body } = JSON.parse(process.argv[2]);
const bytes = Buffer.from(body);
const app = Fastify();

app.get('/health', (_request, reply) => reply.send({ status: 'ok' }));
app.get('/collections/:id/stats', (_request, reply) => {
  reply.headers(headers).send(bytes);
});

await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT), backlog: 4096 });
