/** A classic script that is loaded at most once in the background, and can be hurried. */
export class LateScript {
  /** Settles when it has run or has failed to load. */
  readonly ended: Promise<void>
  isWanted = false
  private hasEnded = false
  private end = (): void => undefined
  /** The app may replace the class with a mock. */
  private readonly Request = XMLHttpRequest

  constructor(private readonly url: string) {
    this.ended = new Promise((resolve) => {
      this.end = () => {
        this.hasEnded = true
        resolve()
      }
    })
  }

  readonly load = (): void => {
    if (this.isWanted) return
    this.isWanted = true
    run({ src: this.url, onload: this.end, onerror: this.end })
  }

  /** Holds the page until the script has run, where the browser allows that. */
  loadNow(): void {
    if (this.hasEnded) return
    try {
      const request = new this.Request()
      request.open('GET', this.url, false)
      request.send()
      if (request.status !== 200) return this.load()
      run({ text: request.responseText })
      this.isWanted = true
      this.end()
    } catch {
      this.load()
    }
  }
}

function run(source: Partial<HTMLScriptElement>): void {
  const nonce = document.querySelector<HTMLElement>('script[nonce]')?.nonce ?? ''
  document.head.appendChild(Object.assign(document.createElement('script'), source, { nonce })).remove()
}
