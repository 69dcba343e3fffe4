#include "core/files/fingerprints.h"

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QtEndian>

#include <charconv>
#include <map>
#include <numeric>
#include <sys/stat.h>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Places in a list of paths, ascending.
using Group = std::vector<qsizetype>;

std::string sizeOf(const QString& path)
{
    const QFileInfo file(path);
    return file.isFile() && file.size() > 0 ? std::to_string(file.size()) : std::string();
}

/// A hash of a few bytes from past the header, which tell most photographs of one size apart.
std::string sampleOf(const QString& path)
{
    constexpr qint64 sampleBytes = 1024;
    QFile file(path);
    return file.open(QIODevice::ReadOnly | QIODevice::Unbuffered) && file.seek(file.size() / 2)
               ? std::to_string(qHash(file.read(sampleBytes)))
               : std::string();
}

/// For each path, the place of the first that leads to the same file.
Group firstOfSameFile(const QStringList& paths, const Job& job)
{
    Group firsts;
    std::map<std::pair<dev_t, ino_t>, qsizetype> known;
    for (const QString& path : paths) {
        job.throwIfStopped();
        struct stat file{};
        const auto place = std::ssize(firsts);
        firsts.push_back(stat(QFile::encodeName(path).constData(), &file) == 0
                             ? known.try_emplace({file.st_dev, file.st_ino}, place).first->second
                             : place);
    }
    return firsts;
}

} // namespace

std::string contentHash(const QString& path)
{
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    const bool read = QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) && hash.addData(&file);
    return read ? hash.result().toHex().toStdString() : std::string();
}

Fingerprint contentPrint(std::string_view sha256)
{
    const std::string digits(sha256.substr(0, 2 * sizeof(Fingerprint)));
    Fingerprint print = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), print, 16);
    return print;
}

Fingerprint namePrint(const QString& name, bool published)
{
    // As in Horned_Lark_0012_74511, antelope_10001 and sun_aakbdcgfpksytcwj.
    static const QRegularExpression distinctive(uR"(^(\D+_\d{4}_\d+|\D+_1\d{4}|sun_[a-z]{16})$)"_s);
    const QString whole = name.left(name.lastIndexOf(u'.')).toLower();
    const QString last = whole.sliced(whole.lastIndexOf(u'/') + 1);
    const bool anywhere = distinctive.match(last).hasMatch();
    if (!anywhere && !published) {
        return 0;
    }
    return qFromBigEndian<Fingerprint>(
        QCryptographicHash::hash((anywhere ? last : whole).toUtf8(), QCryptographicHash::Sha256).constData());
}

std::vector<qsizetype> firstWithSameBytes(const QStringList& paths, const Job& job, qsizetype boundary)
{
    Group firsts(paths.size());
    std::iota(firsts.begin(), firsts.end(), 0);
    std::vector<Group> alike{firsts};
    // A file that has many links is read once.
    const Group files = firstOfSameFile(paths, job);
    for (const auto keyOf : {sizeOf, sampleOf, contentHash}) {
        std::vector<std::string> keys(paths.size());
        for (const Group& group : std::exchange(alike, {})) {
            std::map<std::string, Group> parts;
            for (const qsizetype index : group) {
                job.throwIfStopped();
                std::string& key = keys[files[index]];
                key = key.empty() ? keyOf(paths[index]) : key;
                parts[key].push_back(index);
            }
            for (auto& [key, part] : parts) {
                if (!key.empty() && part.size() > 1 &&
                    (boundary == 0 || (part.front() < boundary && part.back() >= boundary))) {
                    alike.push_back(std::move(part));
                }
            }
        }
    }
    for (const Group& group : alike) {
        for (const qsizetype index : group) {
            firsts[index] = group.front();
        }
    }
    return firsts;
}

} // namespace apn
