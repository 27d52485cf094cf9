import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call, news } from "./api.ts";
import { useAction, useRoute } from "./hooks.ts";
import { AlertsPage } from "./pages/alerts.tsx";
import { AlgorithmsPage } from "./pages/algorithms.tsx";
import { ScenarioList } from "./pages/list.tsx";
import { Brand, SignIn } from "./pages/sign-in.tsx";
import { TemplatesPage } from "./pages/templates.tsx";
import { Problem, type View } from "./parts/layout.tsx";
import { ScenarioPage } from "./scenario/page.tsx";
import { Setup } from "./setup/setup.tsx";

const SECTIONS = { scenarios: "Scenarios", alerts: "Alerts", algorithms: "Algorithms", templates: "Templates" };

function Routed({ route: [section, name, tab] }: { route: string[] }): View {
  if (section === "new") return <Setup template={name} />;
  if (section === "alerts") return <AlertsPage />;
  if (section === "algorithms") return <AlgorithmsPage />;
  if (section === "templates") return <TemplatesPage />;
  const isScenario = section === "scenarios" && /^\w/.test(name ?? "");
  return isScenario ? <ScenarioPage key={name} name={name} tab={tab} /> : <ScenarioList />;
}

function Console(): View {
  const route = useRoute();
  const leaving = useAction();
  const [signedIn, setSignedIn] = useState<boolean>();
  useEffect(() => {
    const leave = (): void => setSignedIn(false);
    news.addEventListener("signed-out", leave);
    call("GET", "/v1/session").then(() => setSignedIn(true), leave);
  }, []);
  if (signedIn === undefined) return null;
  if (!signedIn) return <SignIn onDone={() => setSignedIn(true)} />;

  const current = Object.hasOwn(SECTIONS, route[0]) ? route[0] : "scenarios";
  const signOut = (): Promise<void> => leaving.run(() => call("DELETE", "/v1/session").then(() => setSignedIn(false)));
  return (
    <>
      <header class="top">
        <Brand />
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([section, label]) => (
            <a key={section} href={`#/${section}`} aria-current={section === current ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <button type="button" class="quiet" onClick={signOut}>
          Sign out
        </button>
      </header>
      <Problem error={leaving.error} />
      <Routed route={route} />
    </>
  );
}

render(<Console />, document.body.appendChild(document.createElement("div")));
