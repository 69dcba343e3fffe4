#include "core/runs/run_file.h"

#include "core/files/file_io.h"
#include "core/files/file_lock.h"
#include "core/files/stored_path.h"
#include "core/model_files/calibration_json.h"

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr std::int64_t applicationId = 0x41504E52; // "APNR"

// Each takes a run from the version of its index to the next. Ids are never used twice, so one that a window
// holds cannot come to mean another image.
constexpr std::array<const char*, runFormatVersion> migrations{R"(
    CREATE TABLE run (info TEXT NOT NULL);
    CREATE TABLE images (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, error TEXT, split INTEGER,
        true_class INTEGER, predicted_class INTEGER, zero_shot_class INTEGER, confidence REAL, class_probability REAL,
        attribute_1 INTEGER, attribute_2 INTEGER, attribute_3 INTEGER, confidence_2 REAL, confidence_3 REAL);
    CREATE TABLE files (id INTEGER PRIMARY KEY, bytes INTEGER, modified INTEGER, sha256 TEXT);
    CREATE TABLE probabilities (id INTEGER PRIMARY KEY, softmax BLOB);
)",
                                                               R"(
    ALTER TABLE images ADD COLUMN scores BLOB;
    ALTER TABLE files ADD COLUMN parts TEXT;
    CREATE TABLE peaks (id INTEGER PRIMARY KEY, peaks BLOB);
)",
                                                               R"(
    ALTER TABLE images ADD COLUMN model_saw INTEGER;
    ALTER TABLE images ADD COLUMN copy_of_training INTEGER;
)",
                                                               R"(
    ALTER TABLE images ADD COLUMN edit INTEGER;
    CREATE TABLE embeddings (id INTEGER PRIMARY KEY, step REAL, codes BLOB);
    CREATE TABLE sketches (id INTEGER PRIMARY KEY, sketch BLOB);
)"};

constexpr std::array rowTables{"images", "files", "probabilities", "peaks", "embeddings", "sketches"};

/// Of each table that a run of this version has, what gives the present columns but the id.
std::vector<std::pair<const char*, std::string>> copiedColumns(std::int64_t version)
{
    std::vector<std::pair<const char*, std::string>> tables{
        {"images",
         std::format("name, error, split, true_class, predicted_class, zero_shot_class, confidence, "
                     "class_probability, "
                     "attribute_1, attribute_2, attribute_3, confidence_2, confidence_3, scores, {}, {}",
                     version < 3 ? "0, 0" : "model_saw, copy_of_training", version < 4 ? "0" : "edit")},
        {"files", "bytes, modified, sha256, parts"},
        {"probabilities", "softmax"},
        {"peaks", "peaks"}};
    if (version >= 4) {
        tables.insert(tables.end(), {{"embeddings", "step, codes"}, {"sketches", "sketch"}});
    }
    return tables;
}

/// The order of the scores in a run that does not list them. It never changes.
std::vector<std::string> scoreKeysOfVersion2()
{
    return {"p_correct",  "class_probability", "max_softmax", "max_logit", "entropy",
            "energy",     "nearest_neighbour", "mahalanobis", "duq_style", "p_isotonic",
            "p_logistic", "p_temperature",     "p_combined"};
}

/// What stands in for the columns of `images` that a version lacks.
const char* absentColumns(std::int64_t version)
{
    return std::array{"", ", NULL, NULL, NULL, NULL", ", NULL, NULL, NULL", ", NULL", ""}.at(version);
}

std::unique_ptr<FileLock> lockFor(const QString& path, RunFile::Mode mode)
{
    if (mode == RunFile::Mode::Read) {
        if (!QFileInfo(path).isFile()) {
            throw absentError(path);
        }
        return nullptr;
    }
    auto lock = std::make_unique<FileLock>(path);
    // Long enough for a scoring that was just stopped to end its batch.
    const FileLock::Result result = lock->acquire(std::chrono::seconds(2));
    if (result == FileLock::Result::Held) {
        return lock;
    }
    if (result == FileLock::Result::Busy) {
        throw fileError(path, u"another process is scoring into this run"_s, u"Wait for it."_s);
    }
    throw fileError(path, u"the run cannot be written"_s,
                    u"Check that its folder exists, is writable and has room."_s);
}

std::int64_t numberOf(const Database& database, const char* query)
{
    Statement statement(database, query);
    return statement.step() ? statement.integer(0) : 0;
}

Json toJson(const RunInfo& info, const QString& run)
{
    std::vector<bool> seen;
    seen.reserve(info.knownClasses);
    for (std::size_t index = 0; index < info.knownClasses; ++index) {
        seen.push_back(info.vocabulary.familiarity[index] == Familiarity::Seen);
    }
    return {{"model_hash", info.modelHash},
            {"model_name", info.modelName},
            {"tau", info.tau ? Json(*info.tau) : Json()},
            {"attributes", info.vocabulary.attributes},
            {"classes", info.vocabulary.classes},
            {"seen", seen},
            {"shard", info.shard ? Json{{"number", info.shard->number},
                                        {"count", info.shard->count},
                                        {"split", info.shard->split}}
                                 : Json()},
            {"traits", info.vocabulary.traits},
            {"recalibration", toJson(info.recalibration)},
            {"source", storePath(info.source, run)},
            {"image_folder", storePath(info.imageFolder, run)},
            {"listing_hash", info.listingHash},
            {"summary", info.summary},
            {"expected_images", info.expectedImages},
            {"split", info.split ? Json(*info.split) : Json()},
            {"unreachable", info.unreachable},
            {"pipeline", info.pipeline},
            {"precision", info.precisions},
            {"bit_depth", info.depth.bits},
            {"bit_depth_chosen", info.depth.chosen},
            {"published_names", info.published},
            {"knows_training", info.knowsTraining},
            {"record_hash", info.recordHash},
            {"gamma", info.gamma ? Json(*info.gamma) : Json()},
            {"subject_level", info.subjectLevel ? Json(*info.subjectLevel) : Json()},
            {"scores", info.scoreKeys}};
}

RunInfo infoFrom(const Json& json, const QString& run, int version)
{
    RunInfo info{.modelHash = json.at("model_hash"),
                 .modelName = json.at("model_name"),
                 .tau = json.at("tau").is_null() ? std::nullopt : std::optional(json.at("tau").get<double>()),
                 .vocabulary = {.classes = json.at("classes"), .attributes = json.at("attributes")},
                 .knownClasses = json.at("seen").size(),
                 .source = loadPath(json.at("source"), run),
                 .imageFolder = loadPath(json.at("image_folder"), run),
                 .listingHash = json.at("listing_hash"),
                 .summary = json.at("summary"),
                 .expectedImages = json.at("expected_images"),
                 .unreachable = json.value("unreachable", 0U),
                 .recalibration = storedRecalibration(json.value("recalibration", Json())),
                 // Formats 1 and 2 were each written by the pipeline of their own number.
                 .pipeline = json.value("pipeline", version),
                 .precisions = json.value("precision", std::set<std::string>()),
                 .depth = {.bits = std::clamp(json.value("bit_depth", 0), 0, 16),
                           .chosen = json.value("bit_depth_chosen", false)},
                 .published = json.value("published_names", false),
                 .knowsTraining = json.value("knows_training", false),
                 .recordHash = json.value("record_hash", ""),
                 .scoreKeys = json.value("scores", scoreKeysOfVersion2()),
                 .gamma = storedFraction(json, "gamma"),
                 .subjectLevel = storedFraction(json, "subject_level")};
    if (const Json split = json.value("split", Json()); !split.is_null()) {
        info.split = split.get<SplitChoice>();
    }
    info.vocabulary.traits = storedTraits(json, info.vocabulary.attributes.size(), info.knownClasses);
    if (const Json shard = json.value("shard", Json()); !shard.is_null()) {
        const Shard read{
            .number = shard.at("number"), .count = shard.at("count"), .split = shard.at("split")};
        if (read.number < 1 || read.number > read.count || read.count > mostShards) {
            throw std::out_of_range("shard");
        }
        info.shard = read;
    }
    info.vocabulary.familiarity.resize(info.vocabulary.classes.size(), Familiarity::Unknown);
    for (std::size_t index = 0; index < info.knownClasses; ++index) {
        info.vocabulary.familiarity.at(index) =
            json.at("seen").at(index).get<bool>() ? Familiarity::Seen : Familiarity::Unseen;
    }
    return info;
}

} // namespace

RunFile::RunFile(const QString& path, Mode mode)
    : m_path(path)
    , m_lock(lockFor(path, mode))
    , m_database(path, mode == Mode::Write)
{
    if (mode == Mode::Write && numberOf(m_database, "SELECT count(*) FROM sqlite_schema") == 0) {
        return;
    }
    if (numberOf(m_database, "PRAGMA application_id") != applicationId) {
        throw DamagedRun(path, false);
    }
    m_version = numberOf(m_database, "PRAGMA user_version");
    if (m_version < 1) {
        throw DamagedRun(path);
    }
    if (m_version > runFormatVersion) {
        throw fileError(path,
                        u"the run has format version %1, which is newer than this program"_s.arg(m_version),
                        u"Update APN Scope."_s);
    }
    Statement query(m_database, "SELECT info FROM run");
    const std::string_view text = query.step() ? query.bytes(0) : "";
    try {
        m_info = infoFrom(parseJson(text), path, static_cast<int>(m_version));
        m_scoreColumns = ScoreColumns(m_info->scoreKeys);
    } catch (const std::exception&) {
        throw DamagedRun(path);
    }
}

RunFile::~RunFile() = default;

std::string RunFile::imageColumns() const
{
    return std::string("images.*") + absentColumns(m_version);
}

ScoredImage RunFile::imageAt(const Statement& row) const
{
    if (!m_info) {
        throw DamagedRun(m_path);
    }
    const auto indexAt = [&](int column, std::size_t count) {
        const std::int64_t index = row.integer(column);
        if (index < noIndex || std::cmp_greater_equal(index, count)) {
            throw DamagedRun(m_path);
        }
        return static_cast<std::int32_t>(index);
    };
    const std::size_t attributes = m_info->vocabulary.attributes.size();
    const double confidence = row.real(7);
    ScoredImage image{
        .id = static_cast<std::uint32_t>(row.integer(0)),
        .name = std::string(row.bytes(1)),
        .error = std::string(row.bytes(2)),
        .confidence = confidence,
        .trueClass = indexAt(4, m_info->vocabulary.classes.size()),
        .predictedClass = indexAt(5, m_info->knownClasses),
        .zeroShotClass = indexAt(6, m_info->knownClasses),
        .topAttributes = {indexAt(9, attributes), indexAt(10, attributes), indexAt(11, attributes)},
        .topConfidences = {static_cast<float>(confidence), static_cast<float>(row.real(12)),
                           static_cast<float>(row.real(13))},
        .split =
            static_cast<Split>(std::clamp<std::int64_t>(row.integer(3), 0, static_cast<int>(Split::Test))),
        .exposure = static_cast<Exposure>(
            std::clamp<std::int64_t>(row.integer(15), 0, static_cast<int>(Exposure::Trained))),
        .copyOfTraining = row.integer(16) != 0,
        .edit = static_cast<Edit>(
            std::clamp<std::int64_t>(row.integer(17), 0, static_cast<int>(Edit::Excluded)))};
    if (!isFraction(confidence) || !m_scoreColumns.unpack(row.bytes(14), image.scores)) {
        throw DamagedRun(m_path);
    }
    if (const double probability = row.real(8); isFraction(probability)) {
        image.scores.set(Score::ClassProbability, probability);
    }
    image.correctness = judge(image, m_info->knownClasses);
    image.likeNoClass = isLikeNoClass(image.scores, m_info->recalibration);
    return image;
}

std::vector<ScoredImage> RunFile::images() const
{
    std::vector<ScoredImage> images;
    images.reserve(numberOf(m_database, "SELECT count(*) FROM files")); // as many, and far quicker to count
    const std::string sql = std::format("SELECT {} FROM images ORDER BY id", imageColumns());
    for (Statement query(m_database, sql.c_str()); query.step();) {
        images.push_back(imageAt(query));
    }
    return images;
}

std::vector<RunRecord> RunFile::rows() const
{
    std::vector<RunRecord> rows;
    const std::string sql = std::format(
        "SELECT {}, bytes, modified, sha256, {} FROM images LEFT JOIN files USING (id) ORDER BY id",
        imageColumns(), m_version == 1 ? "NULL" : "parts");
    for (Statement query(m_database, sql.c_str()); query.step();) {
        rows.push_back({.image = imageAt(query),
                        .stamp = {.bytes = query.integer(18),
                                  .modified = query.integer(19),
                                  .sha256 = std::string(query.bytes(20)),
                                  .parts = std::string(query.bytes(21))}});
    }
    return rows;
}

void RunFile::remove(std::span<const std::uint32_t> ids)
{
    for (const char* table : rowTables) {
        Statement erase(m_database, std::format("DELETE FROM {} WHERE id = ?", table).c_str());
        for (const std::uint32_t id : ids) {
            erase.with(id).step();
        }
    }
}

void RunFile::update(RunInfo info, std::span<const RunRecord> changed, std::span<const std::uint32_t> removed)
{
    info.scoreKeys = withAllScores(m_info ? m_info->scoreKeys : info.scoreKeys);
    m_database.transaction([&] {
        for (const char* migration : std::span(migrations).subspan(m_version)) {
            m_database.execute(migration);
        }
        m_database.execute(std::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId,
                                       runFormatVersion)
                               .c_str());
        m_database.execute("DELETE FROM run");
        Statement(m_database, "INSERT INTO run VALUES (?)").with(toJson(info, m_path).dump()).step();
        Statement label(m_database, "UPDATE images SET true_class = ?, split = ?, model_saw = ?, "
                                    "copy_of_training = ?, edit = ? WHERE id = ?");
        Statement stamp(m_database, "UPDATE files SET bytes = ?, modified = ? WHERE id = ?");
        for (const RunRecord& row : changed) {
            label
                .with(row.image.trueClass, static_cast<int>(row.image.split),
                      static_cast<int>(row.image.exposure), row.image.copyOfTraining,
                      static_cast<int>(row.image.edit), row.image.id)
                .step();
            stamp.with(row.stamp.bytes, row.stamp.modified, row.image.id).step();
        }
        remove(removed);
    });
    m_scoreColumns = ScoreColumns(info.scoreKeys);
    m_info = std::move(info);
    m_version = runFormatVersion;
}

void RunFile::add(std::span<RunRecord> rows)
{
    m_database.transaction([&] {
        Statement scores(
            m_database,
            "INSERT INTO images VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
        Statement lastId(m_database, "SELECT last_insert_rowid()");
        Statement file(m_database, "INSERT INTO files VALUES (?, ?, ?, ?, ?)");
        Statement softmax(m_database, "INSERT INTO probabilities VALUES (?, ?)");
        Statement peaks(m_database, "INSERT INTO peaks VALUES (?, ?)");
        Statement embedding(m_database, "INSERT INTO embeddings VALUES (?, ?, ?)");
        Statement sketch(m_database, "INSERT INTO sketches VALUES (?, ?)");
        for (RunRecord& row : rows) {
            ScoredImage& image = row.image;
            if (image.id != 0) {
                remove({&image.id, 1});
            }
            scores
                .with(image.name, image.error, static_cast<int>(image.split), image.trueClass,
                      image.predictedClass, image.zeroShotClass, image.confidence,
                      image.scores[Score::ClassProbability].value_or(-1), image.topAttributes[0],
                      image.topAttributes[1], image.topAttributes[2], image.topConfidences[1],
                      image.topConfidences[2], m_scoreColumns.packed(image.scores),
                      static_cast<int>(image.exposure), image.copyOfTraining, static_cast<int>(image.edit))
                .step();
            lastId.with().step();
            image.id = static_cast<std::uint32_t>(lastId.integer(0));
            file.with(image.id, row.stamp.bytes, row.stamp.modified, row.stamp.sha256, row.stamp.parts)
                .step();
            if (!row.probabilities.empty()) {
                softmax.with(image.id, std::as_bytes(std::span(row.probabilities))).step();
            }
            if (!row.peaks.empty()) {
                peaks.with(image.id, packed(row.peaks)).step();
            }
            if (!row.embedding.codes.empty()) {
                embedding.with(image.id, row.embedding.step, std::as_bytes(std::span(row.embedding.codes)))
                    .step();
                sketch.with(image.id, std::as_bytes(std::span(row.sketch))).step();
            }
        }
    });
}

void RunFile::copyRows(const NewIds& newIds)
{
    // The rows are gathered first, since putting one run's between another's would rewrite every page.
    m_database.execute("PRAGMA temp_store = MEMORY");
    for (const char* table : rowTables) {
        m_database.execute(
            std::format("CREATE TEMP TABLE new_{0} AS SELECT * FROM {0} LIMIT 0", table).c_str());
    }
    for (const auto& [from, ids] : newIds) {
        Statement(m_database, "ATTACH ? AS other")
            .with(QFileInfo(from).absoluteFilePath().toStdString())
            .step();
        const std::string wanted = Json(ids).dump();
        for (const auto& [table, columns] :
             copiedColumns(numberOf(m_database, "PRAGMA other.user_version"))) {
            const std::string sql =
                std::format("INSERT INTO new_{0} SELECT pair.value ->> 1, {1} FROM json_each(?) AS pair "
                            "CROSS JOIN other.{0} AS old ON old.id = pair.value ->> 0",
                            table, columns);
            Statement(m_database, sql.c_str()).with(wanted).step();
        }
        m_database.execute("DETACH other");
    }
    m_database.transaction([&] {
        for (const char* table : rowTables) {
            m_database.execute(
                std::format("INSERT INTO main.{0} SELECT * FROM new_{0} ORDER BY id; DROP TABLE new_{0}",
                            table)
                    .c_str());
        }
    });
}

RunInfo readRunInfo(const QString& path)
{
    return RunFile(path, RunFile::Mode::Read).info().value_or(RunInfo());
}

} // namespace apn
