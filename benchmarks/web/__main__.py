import typer

from benchmarks.web import calls, graphics, memory, speed, start, webkit

app = typer.Typer(help="Measures the web app in real browsers. Linux only.", pretty_exceptions_enable=False)
app.command("speed")(speed.measure)
app.command("calls")(calls.measure)
app.command("start")(start.measure)
app.command("memory")(memory.measure)
app.command("graphics")(graphics.measure)
app.command("webkit")(webkit.measure)
app()
