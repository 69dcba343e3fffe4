#include "tests/support/desk.h"

#include "core/model_files/model_file.h"
#include "core/weights/safetensors.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace apn::test {

Desk::Desk()
{
    QDir::setCurrent(scratch.path());
    writeModel(u"m.safetensors"_s, recalibratedToyModel());
    scratch.write(u"net.safetensors"_s, serializeSafetensors({.tensors = colourBackbone()}));
    scratch.write(u"theirs.safetensors"_s, serializeSafetensors({.tensors = toyCheckpoint()}));
    writeOwnDataset(scratch);
    run(u"score own -o own.apnrun --model m.safetensors"_s);
}

Desk::~Desk()
{
    QDir::setCurrent(QDir::tempPath());
}

ProgramResult Desk::run(const QString& line, Hardship hardship)
{
    hardship.environment.prepend(u"XDG_CACHE_HOME=" + QDir::current().filePath(u".cache"_s));
    return runProgram(line.split(u' '), hardship);
}

QJsonObject Desk::evaluate(const QString& arguments)
{
    return run(u"evaluate --json --resamples=0 " + arguments).objects().value(0);
}

} // namespace apn::test
