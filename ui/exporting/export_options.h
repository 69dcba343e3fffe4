#pragma once

#include "ui/exporting/export_spec.h"

namespace apn {

/// A field of ExportSpec as text: an option of the commands, and an entry of a saved figure.
struct ExportOption
{
    enum class Form : std::uint8_t { Flag, Value, List };

    QString name; ///< without dashes
    QString valueName;
    std::string help; ///< in English, which the window translates
    std::string group;
    bool (*appliesTo)(ExportKind) = nullptr;
    Form form = Form::Value;
    /// A flag that is set has one value, which means nothing.
    std::function<QStringList(const ExportSpec&)> get;
    /// Adds to a list, and replaces anything else. Throws Error.
    std::function<void(ExportSpec&, const QString&)> set;

    std::function<void(ExportSpec&)> reset;

    bool isPath() const { return valueName == u"PATH"; }
    bool isDefaultIn(const ExportSpec& spec) const { return get(spec) == get({}); }
};

const std::vector<ExportOption>& exportOptions();

/// Throws Error if there is none of that name.
const ExportOption& exportOption(QAnyStringView name);

/// The arguments of the command that makes `output` from the spec, with defaults left out.
QStringList commandArguments(const ExportSpec& spec, const QString& output);

/// The same as one line for a POSIX shell.
QString commandLine(const ExportSpec& spec, const QString& output);

/// Without the criteria on outcome and confidence that would make its kind's figures meaningless, and
/// without a split that it does not heed.
ExportSpec withMeaningfulFilter(ExportSpec spec);

} // namespace apn
