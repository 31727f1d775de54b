export interface Messages {
  [key: string]: string | Messages
}
