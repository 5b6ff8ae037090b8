import { Get, Inject, Req, Res } from '@nestjs/common';
import type { HostRequest, HostResponse } from '../http/exchange.js';
import { ASSETS, BUILD_ID } from './assets.generated.js';
import { searchOf } from './query.js';
import { DashboardRefusal } from './refusal.js';
import { DashboardResponder } from './responder.js';
import { AlsoWithSlash } from './trailing-slash.js';

// A URL of only a query keeps the browser's own path, whatever a proxy or a trailing slash has made of it.
const urlOf = (asset: keyof typeof ASSETS): string => `?asset=${asset}&amp;build=${BUILD_ID}`;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="robots" content="noindex">
<title>Webhook inbox</title>
<link rel="icon" href="${urlOf('icon')}">
<link rel="stylesheet" href="${urlOf('styles')}">
<script defer src="${urlOf('script')}"></script>
<body><noscript>The webhook inbox needs JavaScript.</noscript><div id="app"></div></body>
</html>
`;

export class DashboardPageController {
  constructor(@Inject(DashboardResponder) private readonly responder: DashboardResponder) {}

  @Get()
  @AlsoWithSlash()
  page(@Req() request: HostRequest, @Res() response: HostResponse): void {
    const search = searchOf(request);
    const name = search.get('asset');
    if (name === null) return this.responder.send(response, PAGE, { 'content-type': 'text/html; charset=utf-8' });

    if (!Object.hasOwn(ASSETS, name)) throw new DashboardRefusal(404, 'The dashboard has no such asset.');
    const { type, text } = ASSETS[name as keyof typeof ASSETS];
    // In a rolling deploy, another build's page can ask this one.
    const caching = search.get('build') === BUILD_ID ? 'private, max-age=31536000, immutable' : 'no-store';
    this.responder.send(response, text, { 'content-type': `${type}; charset=utf-8`, 'cache-control': caching });
  }
}
