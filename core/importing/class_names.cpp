#include "core/importing/class_names.h"

#include "core/datasets/list_file.h"
#include "core/files/file_io.h"
#include "core/model_files/network_config.h"

namespace apn {

std::vector<std::string> readClassNames(const QString& path)
try {
    std::vector<std::string> names;
    if (path.endsWith(u".json", Qt::CaseInsensitive)) {
        constexpr qint64 mostBytes = 16 << 20;
        names = classNamesIn(parseJson(readFile(path, mostBytes)));
    } else {
        for (const ListLine& line : readLines(path)) {
            names.push_back(line.text.trimmed().toStdString());
        }
    }
    if (names.empty()) {
        throw Error({}, "it names no class",
                    "Write a name on each line, in the order of the classifier's outputs.");
    }
    return names;
} catch (const Json::exception& error) {
    throw Error(path.toStdString(), std::string("it is not a list of names (") + error.what() + ")");
} catch (const Error& error) {
    throw error.inFile(path.toStdString());
}

} // namespace apn
