#pragma once

#include "core/model/class_choice.h"
#include "core/runs/score_source.h"

namespace apn {

/// A ClassChoice as the user gives it, which suits any model that has the classes.
struct ClassOptions
{
    std::optional<double> gamma;
    QString candidates = QStringLiteral("all"); ///< or "seen", or a file with a class on each line
    QStringList names;                          ///< if there are any, they are the candidates

    bool operator==(const ClassOptions&) const = default;
};

/// Throws Error if the file cannot be read, or a name is none of the classes.
ClassChoice resolveChoice(const ClassOptions& options, std::span<const std::string> classNames,
                          const std::vector<bool>& seen);

/// Chooses each image's class again from the softmax in its run, which stays as it is. Throws Error, also for
/// a table of predictions, or Cancelled.
void chooseClasses(ScoreSource& source, const ClassOptions& options, const Job& job = {});

} // namespace apn
