export default { panels: 'Panels', expand: 'Open as a page' }
