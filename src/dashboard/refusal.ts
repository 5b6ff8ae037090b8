import { HttpException } from '@nestjs/common';

/** Ends a request with a message that is fit to show to the operator. */
export class DashboardRefusal extends HttpException {
  constructor(statusCode: number, message: string) {
    super({ statusCode, message }, statusCode);
  }
}
