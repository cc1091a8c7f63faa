"""Reports as single HTML files, which load nothing and run nothing."""

from base64 import b64encode
from typing import Any

import jinja2

from votewise.core.plotting import rendered
from votewise.core.wording import amount, percent


def render_page(package: str, template: str, **context: Any) -> str:
    """Fill in `templates/TEMPLATE` of a package. It may extend `page.html`; all text is escaped.

    Its filters are `percent` for a share, `amount` for a count or a sum of money, and `embedded`,
    which turns a Matplotlib figure into the `src` of an `img`.
    """
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*map(jinja2.PackageLoader, [package, "votewise.api"])]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"amount": amount, "embedded": _embedded, "percent": percent}
    return environment.get_template(template).render(context)


def _embedded(figure: Any) -> str:
    return f"data:image/svg+xml;base64,{b64encode(rendered(figure, 'svg')).decode()}"
