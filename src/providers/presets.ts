import type { Preset } from './define-provider.js';
import { adyen } from './presets/adyen.js';
import { bezanbecard } from './presets/bezanbecard.js';
import { clerk } from './presets/clerk.js';
import { discord } from './presets/discord.js';
import { github } from './presets/github.js';
import { gitlab } from './presets/gitlab.js';
import { gocardless } from './presets/gocardless.js';
import { hubspot } from './presets/hubspot.js';
import { irnoti } from './presets/irnoti.js';
import { lemonSqueezy } from './presets/lemon-squeezy.js';
import { linear } from './presets/linear.js';
import { meta } from './presets/meta.js';
import { mollie } from './presets/mollie.js';
import { openai } from './presets/openai.js';
import { paddle } from './presets/paddle.js';
import { paypal } from './presets/paypal.js';
import { paystack } from './presets/paystack.js';
import { polar } from './presets/polar.js';
import { razorpay } from './presets/razorpay.js';
import { replicate } from './presets/replicate.js';
import { resend } from './presets/resend.js';
import { sendgrid } from './presets/sendgrid.js';
import { sentry } from './presets/sentry.js';
import { shopify } from './presets/shopify.js';
import { slack } from './presets/slack.js';
import { sns } from './presets/sns.js';
import { square } from './presets/square.js';
import { standardWebhooks } from './presets/standard-webhooks.js';
import { stripe } from './presets/stripe.js';
import { svix } from './presets/svix.js';
import { telegram } from './presets/telegram.js';
import { twilio } from './presets/twilio.js';
import { twitch } from './presets/twitch.js';
import { typeform } from './presets/typeform.js';
import { woocommerce } from './presets/woocommerce.js';
import { zoom } from './presets/zoom.js';

const ALL = [
  adyen,
  bezanbecard,
  clerk,
  discord,
  github,
  gitlab,
  gocardless,
  hubspot,
  irnoti,
  lemonSqueezy,
  linear,
  meta,
  mollie,
  openai,
  paddle,
  paypal,
  paystack,
  polar,
  razorpay,
  replicate,
  resend,
  sendgrid,
  sentry,
  shopify,
  slack,
  sns,
  square,
  standardWebhooks,
  stripe,
  svix,
  telegram,
  twilio,
  twitch,
  typeform,
  woocommerce,
  zoom,
];

/** Every preset, by its name in kebab-case. `paypal` and `sns` need options of their own, which the boot checks. */
export const PRESETS: Readonly<Record<string, Preset>> = Object.fromEntries(
  ALL.map((preset) => [preset.definition.preset, preset as Preset]),
);
