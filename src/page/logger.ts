// Built as one script, which a page of the dev server loads once the app has begun.
import { startLogger } from '../logging/client/start-logger'

export default function logger(): void {
  startLogger()
}
