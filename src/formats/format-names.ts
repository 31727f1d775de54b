export type ImportFormat = 'frontcpu-recording' | 'fcpu' | 'front-cpu' | 'events' | 'har' | 'otlp'
export type ExportFormat = 'fcpu' | 'json' | 'csv' | 'har' | 'chrome-trace' | 'otlp'
export type Language = 'en' | 'zh-CN'
