#include "ui/exporting/export_options.h"

#include "ui/exporting/option_values.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

using Kind = ExportKind;
using Spec = ExportSpec;

// clang-format off
bool always(Kind /*kind*/) { return true; }
bool ofScores(Kind kind) { return !explainsImages(kind); }
bool ofOneModel(Kind kind) { return ofScores(kind) && !comparesModels(kind); }
bool ofFigures(Kind kind) { return !isTable(kind); }
bool ofHeatmaps(Kind kind) { return kind == Kind::Explanation; }
bool ofGallery(Kind kind) { return kind == Kind::Gallery; }
bool ofPanels(Kind kind) { return ofHeatmaps(kind) || ofGallery(kind); }
bool ofSeries(Kind kind) { return ofScores(kind) && !ofGallery(kind) && !isFinding(kind); }
bool picksImages(Kind kind) { return ofGallery(kind) || kind == Kind::Map || takesAllSplits(kind); }
bool ofDiagram(Kind kind) { return kind == Kind::Reliability; }
bool ofBins(Kind kind) { return ofDiagram(kind) || kind == Kind::Metrics || kind == Kind::Calibration || kind == Kind::Recalibration || kind == Kind::Comparison; }
bool ofCurves(Kind kind) { return isPlot(kind) && kind >= Kind::Roc; }
bool ofContributions(Kind kind) { return kind == Kind::Contributions; }
bool ofScales(Kind kind) { return isPlot(kind) || ofHeatmaps(kind); }
// Images that are picked by what is measured give figures that mean nothing, such as an accuracy of 0.
bool takesOutcome(Kind kind) { return picksImages(kind) || kind == Kind::Cdf || kind == Kind::Histogram || kind == Kind::Prototypes; }
bool takesConfidence(Kind kind) { return picksImages(kind) || ofDiagram(kind) || kind == Kind::Accuracy || kind == Kind::Calibration || kind == Kind::Classes; }
// clang-format on

/// Collects options under the group and for the kinds that were named last.
class OptionList
{
public:
    void start(const char* group, bool (*appliesTo)(Kind))
    {
        m_group = group;
        m_appliesTo = appliesTo;
    }

    /// `members` lead from the spec to the field. An enumeration's words stand in for a missing value name.
    template <typename... Members>
    ExportOption& add(const char* name, const char* valueName, const char* help, Members... members)
    {
        using Field = std::remove_cvref_t<decltype((std::declval<Spec>().*....*members))>;
        ExportOption option{.name = QString::fromLatin1(name),
                            .valueName = QString::fromLatin1(valueName),
                            .help = help,
                            .group = m_group,
                            .appliesTo = m_appliesTo,
                            .get = [=](const Spec& spec) { return written((spec.*....*members)); },
                            .set = [=](Spec& spec, const QString& text) { read((spec.*....*members), text); },
                            .reset = [=](Spec& spec) { (spec.*....*members) = (Spec().*....*members); }};
        if constexpr (std::is_enum_v<Field>) {
            option.valueName = valueName == nullptr ? wordsOf<Field>().join(u'|') : option.valueName;
        } else if constexpr (std::is_same_v<Field, bool>) {
            option.form = ExportOption::Form::Flag;
        } else if constexpr (std::is_same_v<Field, QStringList>) {
            option.form = ExportOption::Form::List;
        }
        return options.emplace_back(std::move(option));
    }

    std::vector<ExportOption> options;

private:
    std::string m_group;
    bool (*m_appliesTo)(Kind) = nullptr;
};

/// Makes the option refuse what `check` throws for.
void require(ExportOption& option, const std::function<void(const QString&)>& check)
{
    option.set = [set = option.set, check](Spec& spec, const QString& text) {
        check(text);
        set(spec, text);
    };
}

void limit(ExportOption& option, double low, double high)
{
    require(option, [low, high](const QString& text) {
        if (const double value = numberFrom(text); value < low || value > high) {
            throw fileError({}, u"%1 is not from %2 to %3"_s.arg(text).arg(low).arg(high));
        }
    });
}

void addInputs(OptionList& list)
{
    list.start("Inputs", always);
    list.add("model", "PATH",
             QT_TRANSLATE_NOOP("Export", "A model file to use instead of the built-in bird model"),
             &Spec::model);
    limit(list.add("tau", "T",
                   QT_TRANSLATE_NOOP("Export", "The threshold τ to use instead of the run's or the model's"),
                   &Spec::tau),
          0, 1);
    limit(
        list.add("gamma", "G",
                 QT_TRANSLATE_NOOP(
                     "Export", "The amount γ to take off each seen class's softmax, instead of the model's"),
                 &Spec::classes, &ClassOptions::gamma),
        0, 1);
    list.add("candidates", "all|seen|FILE",
             QT_TRANSLATE_NOOP("Export", "The classes to choose from. A file names one on each line"),
             &Spec::classes, &ClassOptions::candidates);
    list.add("candidate", "CLASS",
             QT_TRANSLATE_NOOP("Export", "One of the classes to choose from; may be repeated"),
             &Spec::classes, &ClassOptions::names);
    list.add("crop", nullptr,
             QT_TRANSLATE_NOOP(
                 "Export", "Where to crop images. The default, auto, follows the subject if the model can"),
             &Spec::crop, &CropWish::choice);
    list.start("Inputs", explainsImages);
    list.add("crop-box", "LEFT,TOP,SIDE",
             QT_TRANSLATE_NOOP("Export", "The square to crop, in the upright image's pixels"), &Spec::crop,
             &CropWish::box);
    list.start("Inputs", ofScores);
    list.add("ood", "PATH",
             QT_TRANSLATE_NOOP("Export", "Scores or images that are out of distribution; may be repeated"),
             &Spec::ood);
    list.add("edits", "PATH",
             QT_TRANSLATE_NOOP("Export", "A table of edited labels, or a workspace that has some"),
             &Spec::editsFrom);
    list.start("Inputs", [](Kind kind) { return ofScores(kind) && !isFinding(kind); });
    list.add(
        "stored", "",
        QT_TRANSLATE_NOOP("Export", "Use the scores stored in the model if you give no input or no OOD set"),
        &Spec::stored);
    list.start("Inputs", ofScores);
    list.add(
        "rescore", "",
        QT_TRANSLATE_NOOP(
            "Export",
            "If an input is another model's run, score its dataset with this model. The run is not changed"),
        &Spec::rescore);
    list.start("Inputs", [](Kind kind) { return ofOneModel(kind) || ofHeatmaps(kind); });
    list.add("score", "NAME",
             QT_TRANSLATE_NOOP("Export",
                               "Use another score instead of the confidence, such as p_correct or energy"),
             &Spec::score);
    list.start("Inputs", ofOneModel);
    limit(list.add("false-reject", "RATE",
                   QT_TRANSLATE_NOOP("Export", "Set τ so that it rejects this share of the input images"),
                   &Spec::falseRejection),
          0, 1);
    list.start("Inputs", ofScores);
    limit(list.add("tau-fitted-on", "N",
                   QT_TRANSLATE_NOOP("Export", "Add a note that --tau was fitted on this many of the images"),
                   &Spec::tauFittedOn),
          0, 2e9);
    list.start("Inputs", ofSeries);
    list.add("against", "PATH",
             QT_TRANSLATE_NOOP("Export", "A second model to compare with. It scores the same datasets"),
             &Spec::against);
    list.add("series", nullptr,
             QT_TRANSLATE_NOOP("Export", "Draw a series for each input, one for all inputs together, or one "
                                         "each for seen and unseen classes"),
             &Spec::series);
    list.start("Inputs", ofBins);
    limit(list.add("bins", "M", QT_TRANSLATE_NOOP("Export", "The number of bins; 10 by default"),
                   &Spec::binning, &Binning::count),
          1, 10'000);
    list.start("Inputs", ofDiagram);
    list.add("equal-count", "",
             QT_TRANSLATE_NOOP("Export", "Give each bin the same number of images instead of the same width"),
             &Spec::binning, &Binning::equalCount);
    list.add("whole-range", "",
             QT_TRANSLATE_NOOP(
                 "Export", "Divide 0 to 1 into the bins, and not only the range that the confidences cover"),
             &Spec::binning, &Binning::wholeRange);
    list.add("diagram", nullptr,
             QT_TRANSLATE_NOOP("Export", "Draw bars with gaps, intervals and counts, or the paper's dots"),
             &Spec::plot, &PlotStyle::diagram);
    list.add("accepted-only", "", QT_TRANSLATE_NOOP("Export", "Only the images that τ accepts"),
             &Spec::acceptedOnly);
    list.add("recalibrated", "",
             QT_TRANSLATE_NOOP("Export", "Draw the chance of being right as well as the confidence"),
             &Spec::recalibrated);
    list.start("Inputs", ofCurves);
    list.add("all-scores", "",
             QT_TRANSLATE_NOOP("Export", "Draw a curve for each score, with all OOD sets taken together"),
             &Spec::allScores);
}

void addMappings(OptionList& list)
{
    const auto mappings = &Spec::mappings;
    list.start("Tables of predictions", ofOneModel);
    list.add(
        "labels", "PATH",
        QT_TRANSLATE_NOOP(
            "Export", "A file with the true label of each row: .npy, .csv, or text with one on each line"),
        mappings, &MappingOptions::labels);
    list.add(
        "class-names", "PATH",
        QT_TRANSLATE_NOOP("Export", "A file with the name of class 0, class 1 and so on, one on each line"),
        mappings, &MappingOptions::classNames);
    require(list.add("map", "ROLE=COLUMN",
                     QT_TRANSLATE_NOOP(
                         "Export", "Which column is the path, true_label, pred_label, correct, confidence, "
                                   "is_ood or split, and which are the classes, as FIRST..LAST or prob_*"),
                     mappings, &MappingOptions::columns),
            parseColumns);
    require(list.add("values", "KIND",
                     QT_TRANSLATE_NOOP(
                         "Export", "What the numbers are: probabilities, percentages, logits, scores (higher "
                                   "is surer) or ood-scores (lower is surer)"),
                     mappings, &MappingOptions::values),
            valueKindOf);
    list.options.back().valueName = valueKindWords().join(u'|');
}

void addFilter(OptionList& list)
{
    const auto filter = &Spec::filter;
    list.start("Filter", [](Kind kind) { return ofScores(kind) && !takesAllSplits(kind); });
    list.add(
        "split", "test|train|all",
        QT_TRANSLATE_NOOP(
            "Export",
            "Which images count. The default, test, leaves out those that trained or calibrated the model"),
        filter, &Filter::split);
    list.start("Filter", takesConfidence);
    list.add("confidence", "LOW:HIGH",
             QT_TRANSLATE_NOOP("Export", "Only images with a confidence above LOW and up to HIGH"), filter,
             &Filter::confidence);
    list.add("verdict", nullptr,
             QT_TRANSLATE_NOOP("Export", "Only images that τ accepts, that it rejects, or that are near it"),
             filter, &Filter::verdict);
    list.start("Filter", takesOutcome);
    list.add("outcome", nullptr,
             QT_TRANSLATE_NOOP("Export",
                               "Only images whose predicted class is right or wrong, or that cannot be read"),
             filter, &Filter::outcome);
    list.start("Filter", ofOneModel);
    list.add("classes", nullptr,
             QT_TRANSLATE_NOOP("Export",
                               "Only images whose true class is seen (it had training images) or unseen"),
             filter, &Filter::familiarity);
    list.add("role", nullptr,
             QT_TRANSLATE_NOOP("Export", "Only images of in-distribution sets, or of OOD sets"), filter,
             &Filter::role);
    list.add("set", "NAME", QT_TRANSLATE_NOOP("Export", "Only images of the input or OOD set with this name"),
             filter, &Filter::set);
    list.add("true-class", "NAME",
             QT_TRANSLATE_NOOP("Export", "Only images of this true class, spelt as in the dataset"), filter,
             &Filter::trueClass);
    list.add("predicted-class", "NAME", QT_TRANSLATE_NOOP("Export", "Only images with this predicted class"),
             filter, &Filter::predictedClass);
    list.add("top-attribute", "NAME",
             QT_TRANSLATE_NOOP("Export", "Only images whose best match is this attribute"), filter,
             &Filter::topAttribute);
    list.add("name", "TEXT", QT_TRANSLATE_NOOP("Export", "Only images whose path contains this text"), filter,
             &Filter::name);
    list.add("tag", "TEXT", QT_TRANSLATE_NOOP("Export", "Only images with this tag. It needs --tags"), filter,
             &Filter::tag);
    list.add("tags", "PATH", QT_TRANSLATE_NOOP("Export", "The workspace file to read the tags from"),
             &Spec::tagsFrom);
}

void addPanels(OptionList& list)
{
    list.start("Explanations",
               [](Kind kind) { return explainsImages(kind) || (isFinding(kind) && kind != Kind::Map); });
    limit(list.add("top", "K",
                   QT_TRANSLATE_NOOP("Export",
                                     "How many attributes to show (3 in a figure and 10 in a table by "
                                     "default), or rows of what was found, or classes of a confusion matrix"),
                   &Spec::top),
          1, 100'000'000);
    list.start("Explanations", explainsImages);
    list.add("attribute", "NAME", QT_TRANSLATE_NOOP("Export", "Also show this attribute; may be repeated"),
             &Spec::attributes);
    list.start("Explanations", [](Kind kind) { return ofContributions(kind) || ofHeatmaps(kind); });
    list.add("rival", "CLASS",
             QT_TRANSLATE_NOOP("Export",
                               "The class to compare the predicted class with; the runner-up by default"),
             &Spec::rival);
    list.start("Explanations", ofHeatmaps);
    list.add("patches", "",
             QT_TRANSLATE_NOOP("Export", "After each heatmap, show the training patch that the prototype "
                                         "looks like, if the model has one"),
             &Spec::patches);
    list.add("class-map", "",
             QT_TRANSLATE_NOOP("Export", "Add the class activation map of an imported classifier"),
             &Spec::classMap);
    list.add("outlines", "",
             QT_TRANSLATE_NOOP("Export", "Outline and number the best matches on the photograph"),
             &Spec::outlines);
    list.add(
        "contribution-maps", "",
        QT_TRANSLATE_NOOP(
            "Export", "Add a row with the maps of the attributes that count most for or against the class"),
        &Spec::contributionMaps);
    list.add("colour-map", nullptr,
             QT_TRANSLATE_NOOP("Export", "The colours of the heatmaps; spotlight by default"), &Spec::overlay,
             &OverlayStyle::colours);
    limit(list.add("opacity", "SHARE",
                   QT_TRANSLATE_NOOP("Export", "The opacity of the heatmaps, from 0 to 1; 0.55 by default"),
                   &Spec::overlay, &OverlayStyle::opacity),
          0, 1);
    list.add("cells", nullptr, QT_TRANSLATE_NOOP("Export", "Blend the cells, or show each one's value"),
             &Spec::overlay, &OverlayStyle::interpolation);
    list.add(
        "scale", nullptr,
        QT_TRANSLATE_NOOP("Export", "Use one colour scale for all heatmaps, or a separate scale for each"),
        &Spec::overlay, &OverlayStyle::scale);
    list.start("Galleries", ofGallery);
    list.add("image", "NAME",
             QT_TRANSLATE_NOOP("Export",
                               "An image to show, by its name in the run or its whole path; may be repeated"),
             &Spec::images);
    limit(
        list.add("count", "N",
                 QT_TRANSLATE_NOOP("Export", "How many images to show if there is no --image; 12 by default"),
                 &Spec::count),
        1, mostExportedPanels);
    list.add("sort", "KEY",
             QT_TRANSLATE_NOOP("Export",
                               "What to sort the images by: confidence, name, outcome, true_class and so on"),
             &Spec::sorting, &Sorting::key);
    ExportOption& ascending =
        list.add("ascending", "", QT_TRANSLATE_NOOP("Export", "Sort with the lowest value first"),
                 &Spec::sorting, &Sorting::descending);
    ascending.get = [](const Spec& spec) { return written(!spec.sorting.descending); };
    ascending.set = [](Spec& spec, const QString&) { spec.sorting.descending = false; };
    list.add("image-folder", "PATH", QT_TRANSLATE_NOOP("Export", "Where the images are, if they have moved"),
             &Spec::imageFolder);
    list.start("Galleries", ofPanels);
    limit(list.add("columns", "N",
                   QT_TRANSLATE_NOOP("Export",
                                     "The number of pictures in each row of a gallery or an explanation"),
                   &Spec::columns),
          1, 100);
}

void addSearches(OptionList& list)
{
    list.start("Searches", [](Kind kind) { return kind == Kind::Similar; });
    list.add("like", "PATH", QT_TRANSLATE_NOOP("Export", "The image that the others are to be similar to"),
             &Spec::like);
    list.add("region", "LEFT,TOP,WIDTH,HEIGHT",
             QT_TRANSLATE_NOOP("Export", "Only this part of that image, in its upright pixels"),
             &Spec::region);
    list.start("Searches", [](Kind kind) { return kind == Kind::Map; });
    list.add("colour-by", nullptr,
             QT_TRANSLATE_NOOP("Export", "What the map's colours show; the class by default"),
             &Spec::mapColour);
}

void addLook(OptionList& list)
{
    list.start("Page", ofFigures);
    require(list.add("width", "LENGTH",
                     QT_TRANSLATE_NOOP("Export",
                                       "The figure's width: cvpr-column (the default), cvpr-page, neurips, "
                                       "ieee-column, ieee-page, lncs, or a length such as 8.5cm"),
                     &Spec::page, &PageStyle::width),
            lengthInPoints);
    require(list.add("height", "LENGTH",
                     QT_TRANSLATE_NOOP("Export", "The figure's height; by default it fits the content"),
                     &Spec::page, &PageStyle::height),
            lengthInPoints);
    list.add("font", "FAMILY", QT_TRANSLATE_NOOP("Export", "The font; DejaVu Sans by default"), &Spec::page,
             &PageStyle::font);
    limit(list.add("font-size", "POINTS",
                   QT_TRANSLATE_NOOP("Export", "The font size in points; 8 by default"), &Spec::page,
                   &PageStyle::fontSize),
          4, 72);
    limit(list.add("dpi", "N",
                   QT_TRANSLATE_NOOP("Export", "The resolution of PNG and TIFF files, and of the images "
                                               "inside a PDF or SVG; 300 by default"),
                   &Spec::page, &PageStyle::dpi),
          36, 2400);
    list.add("title", "TEXT", QT_TRANSLATE_NOOP("Export", "A title to put above the figure"), &Spec::page,
             &PageStyle::title);
    list.start("Page", [](Kind kind) { return ofFigures(kind) && !ofHeatmaps(kind); });
    list.add(
        "no-footnote", "",
        QT_TRANSLATE_NOOP(
            "Export",
            "Leave out the footnote with the figure's caveats, for example because your caption gives them"),
        &Spec::noFootnote);
    list.start("Plots", isPlot);
    list.add("x-label", "TEXT",
             QT_TRANSLATE_NOOP("Export", "The label of the x axis. Empty text removes the label"),
             &Spec::plot, &PlotStyle::xLabel);
    list.add("x-range", "LOW:HIGH", QT_TRANSLATE_NOOP("Export", "The range of the x axis, such as 0.5:0.8"),
             &Spec::plot, &PlotStyle::xRange);
    list.add("series-name", "TEXT",
             QT_TRANSLATE_NOOP("Export",
                               "A new name for a series. Repeat it for each series, in the legend's order"),
             &Spec::plot, &PlotStyle::seriesNames);
    list.add("legend", nullptr,
             QT_TRANSLATE_NOOP("Export", "Where the legend goes. auto finds a place where it covers nothing"),
             &Spec::plot, &PlotStyle::legend);
    list.add("plain-legend", "",
             QT_TRANSLATE_NOOP("Export", "Show only names in the legend, without counts and metrics"),
             &Spec::plot, &PlotStyle::plainLegend);
    list.start("Plots", ofScales);
    list.add("y-label", "TEXT",
             QT_TRANSLATE_NOOP("Export", "The label of the y axis, or of an explanation's colour bar"),
             &Spec::plot, &PlotStyle::yLabel);
    list.add("y-range", "LOW:HIGH",
             QT_TRANSLATE_NOOP("Export", "The range of the y axis, or of an explanation's colour bar"),
             &Spec::plot, &PlotStyle::yRange);
}

QString shellWord(QString word)
{
    static const QRegularExpression safe(uR"(^[A-Za-z0-9_./:,+@%-]+\z)"_s);
    return safe.match(word).hasMatch() ? word : u'\'' + word.replace(u'\'', uR"('\'')"_s) + u'\'';
}

} // namespace

const std::vector<ExportOption>& exportOptions()
{
    static const std::vector<ExportOption> options = [] {
        OptionList list;
        for (const auto add : {addInputs, addMappings, addFilter, addPanels, addSearches, addLook}) {
            add(list);
        }
        return list.options;
    }();
    return options;
}

const ExportOption& exportOption(QAnyStringView name)
{
    const auto found = std::ranges::find(exportOptions(), name.toString(), &ExportOption::name);
    if (found == exportOptions().end()) {
        throw fileError({}, u"a figure has no option called %1"_s.arg(name.toString()));
    }
    return *found;
}

ExportSpec withMeaningfulFilter(ExportSpec spec)
{
    for (const char* name : {"confidence", "verdict", "outcome"}) {
        if (const ExportOption& option = exportOption(name); !option.appliesTo(spec.kind)) {
            option.reset(spec);
        }
    }
    spec.filter.split = takesAllSplits(spec.kind) ? SplitChoice::Any : spec.filter.split;
    return spec;
}

QStringList commandArguments(const ExportSpec& spec, const QString& output)
{
    QStringList words{isTable(spec.kind) ? u"table"_s : u"figure"_s, wordFor(spec.kind)};
    words += spec.inputs;
    for (const ExportOption& option : exportOptions()) {
        const QString name = u"--" + option.name;
        for (const QString& value :
             option.appliesTo(spec.kind) && !option.isDefaultIn(spec) ? option.get(spec) : QStringList()) {
            if (option.form == ExportOption::Form::Flag) {
                words += name;
            } else {
                words += value.startsWith(u'-') ? QStringList{name + u'=' + value} : QStringList{name, value};
            }
        }
    }
    return words << u"-o"_s << output;
}

QString commandLine(const ExportSpec& spec, const QString& output)
{
    QString line = u"apnscope"_s;
    for (const QString& word : commandArguments(spec, output)) {
        line += u' ' + shellWord(word);
    }
    return line;
}

} // namespace apn
