<script setup lang="ts">
import EmptyState from '../components/kit/EmptyState.vue'
</script>

<template>
  <div class="page"><EmptyState /></div>
</template>
