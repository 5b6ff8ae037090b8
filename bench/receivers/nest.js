import 'reflect-metadata';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';

/** Applies decorators, which plain JavaScript has no syntax for. */
export function decorateMethod(type, name, ...decorators) {
  Reflect.decorate(decorators, type.prototype, name, Object.getOwnPropertyDescriptor(type.prototype, name));
}

export async function startNest(metadata, { adapter = 'express', role, ...options } = {}) {
  class AppModule {}
  Module(metadata)(AppModule);
  const settings = { logger: ['warn', 'error'], ...options };
  if (role === 'worker') return { app: await NestFactory.createApplicationContext(AppModule, settings) };
  const server = adapter === 'fastify' ? [new (await import('@nestjs/platform-fastify')).FastifyAdapter()] : [];
  const app = await NestFactory.create(AppModule, ...server, settings);
  await app.listen(0, '127.0.0.1');
  return { app, url: await app.getUrl() };
}
