export default { panels: '面板', expand: '以整页打开' }
