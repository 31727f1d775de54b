const REDACTED = '[redacted]'

/** The arguments of a call as they may be recorded. */
export function withoutSecretArguments(
  type: string,
  _action: unknown,
  args: readonly unknown[],
): readonly unknown[] {
  return /password|token|secret/i.test(type)
    ? args.map((given) => (typeof given === 'string' ? REDACTED : given))
    : args
}
