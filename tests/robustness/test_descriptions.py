"""The man page and the completions, as man, bash and zsh take them."""

import os
import re
import subprocess
from pathlib import Path

from commands import formats, operands
from harness import Case, run

BUILT = Path(os.environ["PLANGATE_BUILD"]) / "tools/describe"

# Each prints what its shell offers for the line in $1.
BASH = r"""
source "$BUILT/plangate"
read -ra COMP_WORDS <<<"${1/=/ = }"
[[ $1 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_plangate plangate "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""
# zsh completes only on a terminal. There, compadd is made to note what it is given.
ZSH = r"""
cat >.zshrc <<'RC'
fpath=($BUILT $fpath)
autoload compinit && compinit -u -D
compadd() {
    (( ${@[(I)-[OAD]]} )) && { builtin compadd "$@"; return }
    local -a found
    builtin compadd -O found "$@"
    print -rl -- $found >>.offered
    builtin compadd "$@"
}
complete-and-exit() { zle complete-word; exit }
zle -N complete-and-exit
bindkey '^I' complete-and-exit
PS1=ready
RC
: >.offered
zmodload zsh/zpty
zpty shell "ZDOTDIR=$PWD zsh --no-globalrcs -i"
zpty -r shell screen '*ready*'
zpty -w -n shell "$1"$'\t'
zpty -r shell >/dev/null
cat .offered
"""


def options_of(command):
    return set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", run(command, "--help").stdout, re.M))


class Descriptions(Case):
    def output(self, *command):
        environment = {**os.environ, "BUILT": str(BUILT), "TERM": "xterm", "MANWIDTH": "200"}
        result = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=60
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def test_the_man_page_has_every_command_and_option_and_no_warning(self):
        page = self.output("man", "--warnings", "--local-file", BUILT / "plangate.1")
        for command in operands():
            self.assertIn(f"plangate {command} [OPTION...]", page)
            self.assertLessEqual(options_of(command), set(re.findall(r"--[\w-]+", page)))

    def test_both_shells_complete_commands_options_values_and_paths(self):
        self.write("site.wms", "")
        for line, expected in {
            "plangate ": set(operands()),
            "plangate --color never ch": {"check"},
            **{f"plangate {command} --": options_of(command) for command in operands()},
            "plangate show -f ": set(formats("show")),
            "plangate check --fail-on=h": {"hold", "high"},
            "plangate top --by NUM_J": {"NUM_JOINS"},
            "plangate check --rules si": {"site.wms"},
            "plangate -j 2 show si": {"site.wms"},
            "plangate check --service si": set(),
        }.items():
            for shell, script in [("bash", BASH), ("zsh", ZSH)]:
                with self.subTest(shell=shell, line=line):
                    self.assertEqual(
                        set(self.output(shell, "-c", script, shell, line).split()), expected
                    )
