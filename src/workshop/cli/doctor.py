import asyncio
from dataclasses import asdict

import typer

from workshop.app.output import JsonOption, console, print_json


def doctor(as_json: JsonOption = False) -> None:
    """Check this machine and the model, with the fix for each failure."""
    from workshop.system.doctor import Finding, configured_model, diagnose

    out = console(as_json)

    async def report() -> list[Finding]:
        findings = []
        with out.status("Checking"):
            async for found in diagnose():
                mark, style = ("✓", "green") if found.ok else ("✗", "bold red")
                out.print(f"{mark} {found.name:<10} ", style=style, end="")
                out.print(found.detail.replace("\n", "\n" + " " * 13))
                findings.append(found)
        return findings

    findings = asyncio.run(report())
    ok = all(found.ok for found in findings)
    out.print("\nReady for the course." if ok else "\nMend the lines marked ✗, and run this again.")
    if as_json:
        print_json({"ok": ok, "model": configured_model(), "checks": list(map(asdict, findings))})
    if not ok:
        raise typer.Exit(1)
