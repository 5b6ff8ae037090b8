import { Module } from '@nestjs/common';
import { ConfigModule, ConfigService, registerAs } from '@nestjs/config';
import { stripe, WebhooksModule } from 'nestjs-webhook-inbox';

export default class AppModule {}

Module({
  imports: [
    ConfigModule.forRoot({ load: [registerAs('inbox', () => ({ file: process.env.INBOX_FILE }))] }),
    WebhooksModule.forRootAsync({
      imports: [ConfigModule],
      inject: [ConfigService],
      useFactory: (config) => ({
        providers: [stripe({ secret: 'whsec_secret_for_tests' })],
        dataSource: { type: 'better-sqlite3', database: config.getOrThrow('inbox.file') },
      }),
    }),
  ],
})(AppModule);
