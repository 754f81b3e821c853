import { serve } from "./server.js";

const { url } = await serve(Number(process.env.PORT ?? 8080));
console.log(`Open ${url} in a browser. Press Ctrl+C to stop.`);
