#pragma once

#include "tests/support/program.h"
#include "tests/support/test_files.h"

namespace apn::test {

/// Makes a scratch folder the working one while it lives. It has the model m.safetensors, the backbone
/// net.safetensors, the checkpoint theirs.safetensors, the dataset own, and that one's run own.apnrun.
struct Desk
{
    Desk();
    ~Desk();
    Q_DISABLE_COPY_MOVE(Desk)

    /// The line's words are the arguments. Runs are cached in the working folder.
    static ProgramResult run(const QString& line, Hardship hardship = {});
    /// What evaluate prints for these arguments, without intervals.
    static QJsonObject evaluate(const QString& arguments);

    Scratch scratch;
};

} // namespace apn::test
