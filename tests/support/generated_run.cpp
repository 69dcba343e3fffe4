#include "tests/support/generated_run.h"

#include "core/layouts/open_dataset.h"
#include "core/model_files/model_hash.h"
#include "core/runs/run_file.h"
#include "ui/state/common/samples.h"

#include <QDir>
#include <QElapsedTimer>
#include <QTest>

#include <format>
#include <iostream>
#include <random>
#include <sys/resource.h>

using namespace Qt::StringLiterals;

namespace apn::test {
namespace {

std::string fileName(std::size_t number)
{
    return std::format("photograph_{:05}.jpg", number);
}

class RowMaker
{
public:
    RowMaker(const Model& model, std::uint32_t seed)
        : m_model(&model)
        , m_random(seed)
        , m_width(model.reference ? model.reference->neighbours.columns : 768)
        , m_noise(std::size_t{1} << 22U)
    {
        std::ranges::generate(m_noise, [this] { return std::normal_distribution<float>()(m_random); });
    }

    RunRecord row(std::int32_t truth, std::size_t number, bool arrays)
    {
        const std::size_t classes = m_model->classes.names.size();
        RunRecord made{.image = {.name = m_model->classes.names[truth] + '/' + fileName(number),
                                 .confidence = std::normal_distribution(0.74, 0.03)(m_random),
                                 .trueClass = truth,
                                 .predictedClass = anyOf(4) > 0 ? truth : anyOf(classes),
                                 .topAttributes = {anyOf(m_model->attributeNames.size()), 0, 1}},
                       .probabilities = std::vector<float>(classes, 0.2F / static_cast<float>(classes))};
        made.probabilities[made.image.predictedClass] += 0.8F;
        if (arrays) {
            for (const Score score : modelScores().subspan(1)) {
                made.image.scores.set(score, std::uniform_real_distribution(0.5, 1.0)(m_random));
            }
            made.stamp.sha256 = std::format("{:08x}{:08x}{:048}", m_random(), m_random(), 0);
            for (const float value : noise(m_model->attributeNames.size())) {
                made.peaks.push_back({.confidence = 0.6F + (0.03F * value), .at = {.x = 0.5, .y = 0.5}});
            }
            made.peaks.front().confidence += made.image.predictedClass == truth ? 0 : 0.03F;
            made.embedding = embedding(truth);
            if (m_sketch.empty() || anyOf(100) > 0) {
                m_sketch = sketch();
            }
            made.sketch = m_sketch;
        }
        return made;
    }

private:
    std::int32_t anyOf(std::size_t count) { return static_cast<std::int32_t>(m_random() % count); }
    std::span<const float> noise(std::size_t count)
    {
        return std::span(m_noise).subspan(anyOf(m_noise.size() - count), count);
    }

    /// Around its class's centre, in a few directions of that class, with a little noise in all.
    PackedVector embedding(std::int32_t truth)
    {
        constexpr std::size_t directions = 12;
        const std::span<const float> weights = noise(directions);
        const std::span<const float> own = noise(m_width);
        std::vector<float> values(own.begin(), own.end());
        for (std::size_t direction = 0; direction < directions; ++direction) {
            const float* along =
                &m_noise[((truth * directions) + direction) * m_width % (m_noise.size() - m_width)];
            const float weight = direction == 0 ? 3 : 0.7F * weights[direction];
            for (std::size_t index = 0; index < m_width; ++index) {
                values[index] += weight * along[index];
            }
        }
        return PackedVector::of(values);
    }

    /// Blocks of several sizes on top of each other.
    std::vector<std::uint8_t> sketch()
    {
        constexpr std::size_t side = 32;
        std::vector<float> greys(side * side, 128);
        for (const std::size_t block : {2, 3, 5, 11}) {
            const std::span<const float> values = noise(side * side);
            const std::size_t shift = anyOf(block);
            for (std::size_t cell = 0; cell < greys.size(); ++cell) {
                greys[cell] +=
                    18 * values[(((cell / side) + shift) / block * side) + (((cell % side) + shift) / block)];
            }
        }
        std::vector<std::uint8_t> bytes;
        std::ranges::transform(greys, std::back_inserter(bytes), [](float grey) {
            return static_cast<std::uint8_t>(std::clamp(grey, 0.0F, 255.0F));
        });
        return bytes;
    }

    const Model* m_model;
    std::mt19937 m_random;
    std::size_t m_width;
    std::vector<float> m_noise;
    std::vector<std::uint8_t> m_sketch;
};

} // namespace

QString generateRun(const Scratch& scratch, const Model& model, std::size_t rows, bool arrays)
{
    const std::size_t classes = model.classes.names.size();
    QDir(scratch.path()).mkdir(u"files"_s);
    QDir(scratch.path()).mkdir(u"images"_s);
    for (std::size_t number = 0; number < rows / classes; ++number) {
        const qsizetype which = static_cast<qsizetype>(number) % samples().size();
        const QString sample = scratch.path(QString::number(which));
        QFile::copy(samples()[which].path, sample);
        QFile::link(sample, scratch.path(u"files/" + QString::fromStdString(fileName(number))));
    }
    QString path = scratch.path(u"generated.apnrun"_s);
    RunFile run(path, RunFile::Mode::Write);
    run.update({.modelHash = modelHash(model),
                .tau = model.tau(),
                .vocabulary = joinClasses({}, model).vocabulary,
                .knownClasses = classes,
                .source = scratch.path(u"images"_s),
                .imageFolder = scratch.path(u"images"_s),
                .summary = "Random scores, for timing.",
                .recalibration = arrays ? model.recalibration : std::nullopt,
                .knowsTraining = true,
                .recordHash = recordHash(model.record),
                .gamma = model.classes.gamma},
               {}, {});
    RowMaker maker(model, 1);
    for (std::int32_t truth = 0; std::cmp_less(truth, classes); ++truth) {
        QFile::link(scratch.path(u"files"_s),
                    scratch.path(u"images/" + QString::fromStdString(model.classes.names[truth])));
        std::vector<RunRecord> batch;
        while (batch.size() < rows / classes) {
            batch.push_back(maker.row(truth, batch.size(), arrays));
        }
        run.add(batch);
    }
    return path;
}

void timeSteps(const char* what, int times, const std::function<void(int)>& step)
{
    std::vector<double> milliseconds;
    for (int index = 0; index < times; ++index) {
        QElapsedTimer timer;
        timer.start();
        step(index);
        QCoreApplication::processEvents(); // the queued replots
        QCoreApplication::processEvents(); // the paints that they ask for
        milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        QTest::qWait(10); // as between two events from a hand
    }
    std::ranges::sort(milliseconds);
    std::cout << std::format("{:<40} median {:9.1f} ms, longest {:9.1f} ms\n", what,
                             milliseconds[milliseconds.size() / 2], milliseconds.back())
              << std::flush;
}

void printPeakMemory()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout << std::format("Peak memory: {:.2f} GB\n", static_cast<double>(usage.ru_maxrss) * 1024 / 1e9);
}

} // namespace apn::test
