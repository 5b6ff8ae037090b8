import { ConfigService } from '@nestjs/config';
import { NestFactory } from '@nestjs/core';
import { AppModule } from './app.module.js';

if (process.env.ROLE === 'worker') {
  const worker = await NestFactory.createApplicationContext(AppModule);
  worker.enableShutdownHooks();
} else {
  const app = await NestFactory.create(AppModule);
  // Lets running handlers finish on SIGTERM.
  app.enableShutdownHooks();
  await app.listen(app.get(ConfigService).get<string>('PORT', '3000'), '127.0.0.1');
}
