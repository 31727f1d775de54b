// Builds dist/dashboard, as vite.config.ts describes it.
import { build } from 'vite'

await build({ logLevel: 'warn' })
