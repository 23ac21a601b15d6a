"""The course's math server, with the tools, resources and prompts that the suite asks for by name."""

import base64

from mcp import types
from mcp.server.fastmcp import Audio, Context, Image
from mcp.server.fastmcp.prompts.base import UserMessage
from pydantic import BaseModel

from workshop import load_script, script, serve_http

mcp = load_script(script("05_mcp/math_server.py")).mcp
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)
IMAGE = Image(data=PNG, format="png").to_image_content()


def embedded(uri):
    contents = types.TextResourceContents(uri=uri, mimeType="text/plain", text="Embedded.")
    return types.EmbeddedResource(type="resource", resource=contents)


for name, content in {
    "test_simple_text": "Text.",
    "test_image_content": IMAGE,
    "test_audio_content": Audio(data=b"RIFF", format="wav"),
    "test_embedded_resource": embedded("test://embedded-resource"),
    "test_multiple_content_types": ["Mixed:", IMAGE, embedded("test://mixed-content-resource")],
}.items():
    mcp.add_tool((lambda fixed: lambda: fixed)(content), name, description="Fixed content.")


@mcp.tool()
def test_error_handling():
    """Fails."""
    raise ValueError("On purpose.")


@mcp.tool()
async def test_tool_with_progress(ctx: Context):
    """Reports three times."""
    for done in (0, 50, 100):
        await ctx.report_progress(done, 100)
    return "Done."


@mcp.tool()
async def test_sampling(prompt: str, ctx: Context):
    """Asks the client's model."""
    message = types.SamplingMessage(
        role="user", content=types.TextContent(type="text", text=prompt)
    )
    reply = await ctx.session.create_message(
        [message], max_tokens=100, related_request_id=ctx.request_id
    )
    return f"LLM response: {reply.content.text}"


class User(BaseModel):
    username: str
    email: str


@mcp.tool()
async def test_elicitation(message: str, ctx: Context):
    """Asks the user."""
    return f"User response: {await ctx.elicit(message, User)}"


async def ask(ctx, **fields):
    schema = {"type": "object", "properties": fields}
    answer = await ctx.session.elicit_form("Fill this in.", schema, ctx.request_id)
    return f"Elicitation completed: action={answer.action}, content={answer.content}"


@mcp.tool()
async def test_elicitation_sep1034_defaults(ctx: Context):
    """Asks with a default for each type."""
    return await ask(
        ctx,
        name={"type": "string", "default": "John Doe"},
        age={"type": "integer", "default": 30},
        score={"type": "number", "default": 95.5},
        status={"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
        verified={"type": "boolean", "default": True},
    )


@mcp.tool()
async def test_elicitation_sep1330_enums(ctx: Context):
    """Asks with each kind of choice."""
    plain = {"type": "string", "enum": ["option1", "option2", "option3"]}
    titled = [{"const": f"value{n}", "title": f"Choice {n}"} for n in (1, 2, 3)]
    return await ask(
        ctx,
        untitledSingle=plain,
        titledSingle={"type": "string", "oneOf": titled},
        legacyEnum={"type": "string", "enum": ["opt1", "opt2"], "enumNames": ["One", "Two"]},
        untitledMulti={"type": "array", "items": plain},
        titledMulti={"type": "array", "items": {"anyOf": titled}},
    )


mcp.resource("test://static-text", name="text", description="Text.")(lambda: "Text.")
mcp.resource("test://static-binary", name="png", description="A dot.", mime_type="image/png")(
    lambda: PNG
)
mcp.resource("test://template/{id}/data", name="data")(lambda id: f"Data for ID: {id}")

for name, prompt in {
    "test_simple_prompt": lambda: "A prompt.",
    "test_prompt_with_arguments": lambda arg1, arg2: f"arg1='{arg1}', arg2='{arg2}'",
    "test_prompt_with_embedded_resource": lambda resourceUri: UserMessage(embedded(resourceUri)),
    "test_prompt_with_image": lambda: [UserMessage(IMAGE), UserMessage("What is this?")],
}.items():
    mcp.prompt(name, description="A fixed prompt.")(prompt)

serve_http(mcp.streamable_http_app(), path="/mcp")
