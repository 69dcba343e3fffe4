#include "app/options.h"
#include "app/output/console.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

struct OptionText
{
    QStringList names; ///< with their dashes; empty for a positional argument
    QString value;     ///< what stands for its value; empty for a flag
    QStringList choices;
    QString help;
};

struct CommandText
{
    QString name; ///< empty for the window
    QString help;
    QList<OptionText> options;
};

OptionText textOf(const CLI::Option& option)
{
    OptionText text{.help = QString::fromStdString(option.get_description())};
    if (option.get_positional()) {
        text.value = QString::fromStdString(option.get_name()) +
                     (option.get_items_expected_max() > 1 ? u"..."_s : QString());
    } else {
        text.names = QString::fromStdString(option.get_name(false, true)).split(u',');
        const QString value = option.get_option_text().empty()
                                  ? QString::fromStdString(option.get_type_name()).section(u':', 0, 0)
                                  : QString::fromStdString(option.get_option_text());
        text.value = option.get_type_size() == 0 ? QString() : value;
    }
    // CLI11 words a set of choices as {a,b}, and our own texts have a|b.
    static const QRegularExpression set(uR"(\{(.*)\})"_s);
    static const QRegularExpression words(uR"(^[a-z][a-z0-9|-]*\|[a-z0-9-]+)"_s);
    const QRegularExpressionMatch members = set.match(QString::fromStdString(option.get_type_name()));
    text.choices = members.hasMatch() ? members.captured(1).split(u',')
                                      : words.match(text.value).captured().split(u'|', Qt::SkipEmptyParts);
    return text;
}

QList<CommandText> commandsOf(const CLI::App& program)
{
    std::vector<const CLI::App*> apps = program.get_subcommands([](const CLI::App*) { return true; });
    apps.insert(apps.begin(), &program);
    QList<CommandText> commands;
    for (const CLI::App* app : apps) {
        CommandText& command = commands.emplace_back(
            CommandText{.name = app == &program ? QString() : QString::fromStdString(app->get_name()),
                        .help = QString::fromStdString(app->get_description())});
        for (const CLI::Option* option : app->get_options()) {
            command.options.append(textOf(*option));
        }
    }
    return commands;
}

QString roff(QString text)
{
    QString escaped = u"\\&"_s;
    for (const QChar letter : text.replace(u'\\', u"\\e"_s).replace(u'-', u"\\-"_s)) {
        escaped +=
            letter.unicode() < 0x80
                ? QString(letter)
                : u"\\[u%1]"_s.arg(QString::number(letter.unicode(), 16).toUpper().rightJustified(4, u'0'));
    }
    return escaped;
}

QString manPage(const QList<CommandText>& commands)
{
    QString page = QStringLiteral(
        ".TH APNSCOPE 1 \"\" \"APN Scope " APN_VERSION "\"\n.nh\n.ad l\n"
        ".SH NAME\napnscope \\- show how sure an image classifier is, and why\n"
        ".SH SYNOPSIS\n.B apnscope\n[PATH...] [OPTION...]\n.br\n.B apnscope\nCOMMAND [ARGUMENT...]\n"
        ".SH DESCRIPTION\n");
    for (const CommandText& command : commands) {
        page += command.name.isEmpty() ? QString() : u".SS apnscope %1\n"_s.arg(command.name);
        page += roff(command.help) + u'\n';
        for (const OptionText& option : command.options) {
            if (command.name.isEmpty() || !option.names.contains(u"--help")) {
                page += u".TP\n\\fB%1\\fR%2\\fI%3\\fR\n%4\n"_s.arg(
                    roff(option.names.join(u", ")), option.names.isEmpty() ? QString() : u" "_s,
                    roff(option.value), roff(option.help));
            }
        }
        page += command.name.isEmpty() ? u".SH COMMANDS\n"_s : QString();
    }
    return page + uR"(.SH EXIT STATUS
0 if all was done, 1 after a failure or if some images were refused, and 2 for wrong usage.
.SH ENVIRONMENT
HF_HOME, HF_HUB_CACHE, HF_ENDPOINT and HF_HUB_OFFLINE say where backbones are kept and fetched from.
.SH FILES
.TP
~/.cache/apnscope/runs
The scores of datasets that the window has opened.
.TP
~/.local/share/apnscope/last.apnspace
The last workspace that has no name of its own, with its tags.
.SH SEE ALSO
The manual, in share/doc/apnscope of the installation.)";
}

QString bashScript(const QList<CommandText>& commands)
{
    QStringList names;
    QString options;
    QString values;
    for (const CommandText& command : commands) {
        names.append(command.name);
        QStringList all;
        for (const OptionText& option : command.options) {
            all += option.names;
            if (!option.choices.isEmpty()) {
                values += u"    '%1 %2') words='%3' ;;\n"_s.arg(
                    command.name, option.names.isEmpty() ? command.name : option.names.back(),
                    option.choices.join(u' '));
            }
        }
        options += u"    '%1') options='%2' ;;\n"_s.arg(command.name, all.join(u' '));
    }
    const QString listed = names.join(u' ').trimmed();
    return uR"sh(_apnscope() {
    local word=${COMP_WORDS[COMP_CWORD]} command='' options='' words=''
    [[ $COMP_CWORD -gt 1 && ' %1 ' == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}
    case $command in
%2    esac
    case "$command ${COMP_WORDS[COMP_CWORD - 1]}" in
%3    esac
    [[ $COMP_CWORD -eq 1 ]] && words='%1'
    [[ $word == -* ]] && words=$options
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _apnscope apnscope)sh"_s.arg(listed, options, values);
}

QString zshQuoted(QString text)
{
    static const QRegularExpression special(uR"([\[\]:\\$`])"_s);
    return text.replace(special, uR"(\\0)"_s).replace(u'\'', uR"('\'')"_s);
}

QString zshSpecs(const CommandText& command)
{
    QString specs;
    for (const OptionText& option : command.options) {
        const QString action =
            option.choices.isEmpty() ? u"_files"_s : u"(%1)"_s.arg(option.choices.join(u' '));
        const QString value =
            option.value.isEmpty() ? QString() : u":%1:%2"_s.arg(zshQuoted(option.value), action);
        for (const QString& name : option.names) {
            specs += u" \\\n    '*%1[%2]%3'"_s.arg(name, zshQuoted(option.help), value);
        }
        if (option.names.isEmpty() && !command.name.isEmpty()) {
            specs += u" \\\n    '%1%2'"_s.arg(option.value.endsWith(u"...") ? u"*"_s : QString(), value);
        }
    }
    return specs;
}

QString zshScript(const QList<CommandText>& commands)
{
    QString listed;
    QString cases;
    for (const CommandText& command : commands.sliced(1)) {
        listed += u"    '%1:%2'\n"_s.arg(command.name, zshQuoted(command.help));
        cases +=
            u"%1) shift words; (( CURRENT-- )); _arguments%2 ;;\n"_s.arg(command.name, zshSpecs(command));
    }
    return uR"sh(#compdef apnscope
local -a subcommands=(
%1)
(( CURRENT == 2 )) && _describe command subcommands
case ${words[CURRENT > 2 ? 2 : 1]} in
%2*) _arguments%3 '*:PATH:_files' ;;
esac)sh"_s.arg(listed, cases, zshSpecs(commands.front()));
}

QString fishQuoted(QString text)
{
    return u"'%1'"_s.arg(text.replace(u'\\', u"\\\\"_s).replace(u'\'', u"\\'"_s));
}

/// Empty for a positional argument that takes any file.
QString fishSpec(const OptionText& option)
{
    QString spec;
    for (const QString& name : option.names) {
        spec += name.startsWith(u"--") ? u" -l " + name.sliced(2) : u" -s " + name.sliced(1);
    }
    if (!spec.isEmpty() && !option.value.isEmpty()) {
        spec += option.choices.isEmpty() ? u" -r" : u" -x";
    }
    if (!spec.isEmpty()) {
        spec += u" -d " + fishQuoted(option.help);
    }
    return option.choices.isEmpty() ? spec : spec + u" -a " + fishQuoted(option.choices.join(u' '));
}

QString fishScript(const QList<CommandText>& commands)
{
    QStringList lines;
    for (const CommandText& command : commands) {
        QString start = u"complete -c apnscope -n __fish_use_subcommand"_s;
        if (!command.name.isEmpty()) {
            lines.append(u"%1 -a %2 -d %3"_s.arg(start, command.name, fishQuoted(command.help)));
            start = u"complete -c apnscope -n '__fish_seen_subcommand_from %1'"_s.arg(command.name);
        }
        for (const OptionText& option : command.options) {
            if (const QString spec = fishSpec(option); !spec.isEmpty()) {
                lines.append(start + spec);
            }
        }
    }
    return lines.join(u'\n');
}

} // namespace

void addDescribe(CLI::App& parent, Invocation& chosen)
{
    CLI::App& app = *parent.add_subcommand("describe", "Print the man page, or a shell's completion script");
    const std::map<std::string, QString (*)(const QList<CommandText>&)> forms{
        {"man", manPage}, {"bash", bashScript}, {"zsh", zshScript}, {"fish", fishScript}};
    const auto choose = [&parent, &chosen, forms](const std::string& form) {
        chosen = {.run = [text = forms.at(form)(commandsOf(parent))] {
            printResult(text.toStdString());
            return exitSuccess;
        }};
    };
    app.add_option_function<std::string>("FORM", choose, "man, bash, zsh or fish")
        ->required()
        ->check(CLI::IsMember(forms))
        ->option_text(" ");
}

} // namespace apn
