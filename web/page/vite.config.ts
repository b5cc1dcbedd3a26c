import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that the files work from any sub-path.
  base: "./",
  // three.js is one chunk of about this size, in kB.
  build: { chunkSizeWarningLimit: 900 },
});
