import * as common from '@nestjs/common';
import * as nestTypeorm from '@nestjs/typeorm';
import * as webhooks from 'nestjs-webhook-inbox';
import * as typeorm from 'typeorm';
import defineApp from './define-app.cjs';

export const AppModule = defineApp(common, nestTypeorm, typeorm, webhooks);

export class OtherModule {}
common.Module({ imports: [] })(OtherModule);
