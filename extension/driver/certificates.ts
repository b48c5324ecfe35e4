export const CERTIFICATE_HINT =
  "go elsewhere with `bsk navigate URL`; the owner can trust a development server with `bsk browser launch --trust-cert FILE`";

export const isCertificateError = (error: string) => /^net::ERR_(CERT|SSL_PINNED)/.test(error);
