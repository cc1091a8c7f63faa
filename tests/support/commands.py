"""Running the command in this process."""

from click.testing import CliRunner

from votewise.cli.main import main


def votewise(*arguments, status=0):
    """The result of the command, which must end with `status` and no traceback."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
