import { useState } from "preact/hooks";
import { isRefusal } from "../../remote/service.ts";
import { call } from "../api.ts";
import { Form } from "../parts/form.tsx";
import { Text } from "../parts/inputs.tsx";
import type { View } from "../parts/layout.tsx";

export function Brand(): View {
  return (
    <a class="brand" href="#/">
      <img src="/favicon.svg" alt="" />
      edgebandit
    </a>
  );
}

export function SignIn({ onDone }: { onDone(): void }): View {
  const [key, setKey] = useState("");
  const signIn = async (): Promise<void> => {
    const wrong = new Error("that is not the admin key");
    const bare = key.trim().replace(/^ADMIN_KEY=/, "");
    if (/[^ -~]/.test(bare)) throw wrong;
    await call("POST", "/v1/session", undefined, bare).catch((error) => {
      throw isRefusal(error, 401) ? wrong : error;
    });
    onDone();
  };
  const hint = (
    <>
      On your own machine it is <code>ADMIN_KEY</code> in <code>.dev.vars</code>.
    </>
  );
  return (
    <main class="sign-in">
      <Brand />
      <div class="card">
        <h1>Sign in</h1>
        <Form submit="Sign in" onSubmit={signIn}>
          <Text
            label="Admin key"
            type="password"
            autocomplete="current-password"
            required
            hint={hint}
            value={key}
            onChange={setKey}
          />
        </Form>
      </div>
    </main>
  );
}
