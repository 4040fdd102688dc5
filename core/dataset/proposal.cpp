#include "core/dataset/proposal.h"

#include <QSet>

#include <algorithm>

namespace pupil {
namespace {

using Kind = LabelRule::Kind;

/// Paths from all over the scan. Held-out folders are often flat, so they have no say.
QStringList sampleOf(const QStringList& paths, const SplitFolders& splits) {
    const qsizetype stride = paths.size() / 10'000 + 1;
    QStringList sample;
    for (qsizetype i = 0; i < paths.size(); i += stride) {
        const auto folder = splits.isEmpty() ? std::nullopt : splitFolderOf(paths[i], splits);
        if (!folder || folder->split == Split::Train) {
            sample << paths[i];
        }
    }
    return sample;
}

/// IMG_0012.jpg and DSC_0013.jpg are two cameras, not two classes.
bool isCameraPrefix(const QString& label) {
    static const QRegularExpression prefix(
        R"(^_?(clip|img|mg|dsc[fn]?|pxl|dji|gopr|mvimg|vid|screenshot|whatsapp|pasted|p?\d{8})(\W|_|$))",
        QRegularExpression::CaseInsensitiveOption);
    return prefix.match(label).hasMatch();
}

/// How much a name sounds like a class.
enum class Sound { Batch, Number, Word };

Sound soundOf(const QString& name) {
    static const QRegularExpression batch(
        R"(^(batch|part|set|run|day|week|session|site|lot|cam(era)?|folder|fold|shard|chunk|scan|exp(eriment)?|)"
        R"(rep(licate)?|plate|well|slide|patient|subject|case|video|clip|seq(uence)?|images?|imgs?|photos?))"
        R"(([ _-]?\d+|[ _-][a-z]\d*|(?-i:[A-Z]))$|^(19|20)\d\d([ _.-]?\d\d){0,2}$|^\d{3}[a-z_]{5}$)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression word(R"(^\D*$|^\d+[ ._-]+\p{L}{3}|\d[ ._-]+\p{L}{3}\D*$)");
    if (name.contains(batch)) {
        return Sound::Batch;
    }
    return name.contains(word) ? Sound::Word : Sound::Number;
}

/// What a rule makes of the paths.
struct Trial {
    LabelRule rule;
    QStringList labels; ///< One for each path, which may be empty.
    qsizetype labelled = 0;
    qsizetype classes = 0;
    Sound sound = Sound::Batch; ///< Of the middle class.

    /// Folders are made on purpose, however small. A part of a name is a class only if it recurs.
    [[nodiscard]] bool givesClasses() const {
        const bool recurs = rule.kind != Kind::NameRegex || labelled >= 2 * classes;
        return classes >= 2 && recurs && 2 * labelled >= labels.size();
    }
};

Trial tryRule(const LabelRule& rule, const QStringList& paths, const std::optional<SplitFolders>& splits) {
    const Labeller labeller(rule, {}, splits);
    Trial trial{.rule = rule};
    for (const QString& path : paths) {
        const QString label = labeller.label(path);
        trial.labels << (rule.kind == Kind::NameRegex && isCameraPrefix(label) ? QString() : label);
    }
    QSet<QString> classes(trial.labels.begin(), trial.labels.end());
    classes.remove({});
    std::vector<Sound> sounds;
    std::ranges::transform(classes, std::back_inserter(sounds), soundOf);
    std::ranges::sort(sounds);
    trial.labelled = paths.size() - trial.labels.count(QString());
    trial.classes = classes.size();
    trial.sound = sounds.empty() ? Sound::Batch : sounds[sounds.size() / 2];
    return trial;
}

/// Whether the folders of `upper` are the classes, and those of `lower` only parts of them.
bool outranks(const Trial& upper, const Trial& lower) {
    QHash<QString, QSet<QString>> uppersOf;
    QSet<QString> withOwnImages;
    for (qsizetype i = 0; i < upper.labels.size(); ++i) {
        uppersOf[lower.labels[i]] << upper.labels[i];
        if (lower.labels[i] == upper.labels[i] || lower.labels[i].isEmpty()) {
            withOwnImages << upper.labels[i];
        }
    }
    withOwnImages.remove({});
    if (upper.sound != lower.sound) {
        return upper.sound > lower.sound;
    }
    const bool recur = std::ranges::any_of(uppersOf, [](const QSet<QString>& own) { return own.size() > 1; });
    return 2 * withOwnImages.size() >= upper.classes || (lower.sound != Sound::Word && !recur);
}

std::optional<Trial> tryFolders(const Trial& parent, const QStringList& paths, Proposal& proposal) {
    const auto splits = proposal.splitsIfAny();
    std::optional<Trial> best;
    if (parent.givesClasses()) {
        best = parent;
    }
    constexpr int deepestLevel = 6;
    int bestLevel = 0;
    for (int level = deepestLevel; level > 0; --level) {
        const Trial trial = tryRule({.kind = Kind::FolderAtLevel, .level = level}, paths, splits);
        if (!trial.givesClasses() || (best && trial.labelled < best->labelled * 9 / 10)) {
            continue;
        }
        if (best && trial.labels == best->labels) {
            bestLevel = level;
        } else if (!best || outranks(trial, *best)) {
            proposal.otherLevel = best && best->sound != Sound::Batch ? bestLevel : 0;
            best = trial;
            bestLevel = level;
        } else if (trial.sound == best->sound) {
            proposal.otherLevel = level;
        }
    }
    return best;
}

std::optional<Trial> tryNames(const QStringList& paths, const Proposal& proposal) {
    QList<LabelRule> rules;
    for (const char* pattern : {
             R"(^(.+)_\d+\.\w+$)",                     // great_pyrenees_12.jpg
             R"(^(.*[^\d ._(-])[ ._(-]*\d+\)?\.\w+$)", // cat.12.jpg, cat (12).jpg, cat12.jpg
             R"(^\d+[ ._-]+(.+)\.\w+$)",               // 0012_cat.jpg
             R"(^([^ ._-]+)[ _-])",                    // cat_a81f.jpg
         }) {
        rules.append({.kind = Kind::NameRegex, .pattern = pattern});
    }
    if (proposal.splitFolders) { // cats_train/1.jpg, train_cats/1.jpg
        const QString split = "(?i:train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing)?)";
        rules.prepend({.kind = Kind::PathRegex,
                       .pattern = fill("(?:^|/)(?:([^/]+)[ _-]%1|%1[ _-]?([^/\\d]+))/", split)});
    }
    std::optional<Trial> best;
    for (const LabelRule& rule : std::as_const(rules)) {
        // A looser pattern has to do clearly better, or it would turn a few stray files into classes.
        if (const Trial trial = tryRule(rule, paths, proposal.splitsIfAny());
            trial.givesClasses() && (!best || trial.labelled > best->labelled * 5 / 4)) {
            best = trial;
        }
    }
    return best;
}

/// Beside boxes and masks, folders and names are as often those of towns, patients or videos.
bool standsBeside(const Trial& trial, const AnnotationFormats& annotations) {
    const Shapes& shapes = annotations.shapes;
    constexpr int fewClasses = 10;
    const bool soundsRight =
        trial.sound == Sound::Word ||
        (trial.sound == Sound::Number && trial.rule.kind != Kind::NameRegex && trial.classes <= fewClasses);
    return annotations.masks != MaskKind::Classes && (shapes.format.isEmpty() || shapes.markTheSubject) &&
           trial.labelled >= 2 * trial.classes && soundsRight;
}

} // namespace

QStringList imagePathsOf(const Scan& scan, bool setsMasksAside) {
    QStringList paths;
    for (const ScannedImage& image : scan.images) {
        if (!image.isMask || !setsMasksAside) {
            paths << image.path;
        }
    }
    return paths;
}

Proposal propose(const Scan& scan, bool setsMasksAside) {
    const QStringList paths = imagePathsOf(scan, setsMasksAside);
    Proposal proposal{.splits = findSplitFolders(paths)};
    proposal.splitFolders = !proposal.splits.isEmpty();
    const QStringList sample = sampleOf(paths, proposal.splits);
    const Trial parent = tryRule({}, sample, proposal.splitsIfAny());
    // With one class to train on, the held-out folders tell: they have the defects.
    const qsizetype trained = parent.classes;
    const bool hasDefects =
        proposal.splitFolders && trained < 2 && tryRule({}, paths, proposal.splits).classes > 1;
    if (hasDefects && (trained == 1 || !tryNames(sample, proposal))) {
        return proposal;
    }
    std::optional<Trial> best = tryFolders(parent, sample, proposal);
    if (!best || best->sound == Sound::Batch) {
        const std::optional<Trial> byName = tryNames(sample, proposal);
        best = byName && (!best || byName->sound == Sound::Word) ? byName : best;
    }
    if (const Trial literal = best ? Trial() : tryRule({.isLiteral = true}, sample, proposal.splitsIfAny());
        literal.givesClasses() && literal.labelled == sample.size()) { // "image" beside "text"
        best = literal;
    }
    const AnnotationFormats annotations =
        setsMasksAside ? scan.annotations.value_or(AnnotationFormats()) : AnnotationFormats();
    if (annotations.exist() && !(best && standsBeside(*best, annotations))) {
        proposal.labels = {.kind = Kind::None};
    } else if (best) {
        proposal.labels = best->rule;
    }
    return proposal;
}

} // namespace pupil
