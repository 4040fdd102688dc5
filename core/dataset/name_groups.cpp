#include "core/dataset/name_groups.h"

#include <QSet>

namespace pupil {
namespace {

constexpr const char* subjectWords =
    "patient|subject|subj|participant|person|donor|animal|mouse|lesion|specimen|"
    "slide|plate|video|clip|movie";

QRegularExpression anyCase(const QString& pattern) {
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

bool hasDigit(const QString& text) {
    return std::ranges::any_of(text, [](QChar letter) { return letter.isDigit(); });
}

/// A path, taken apart.
struct Name {
    QString folders; ///< With a '/' at the end, unless it is empty.
    QString stem;
    const Item* item = nullptr;

    explicit Name(const Item& own) : folders(own.path.left(own.path.lastIndexOf(u'/') + 1)), item(&own) {
        stem = own.path.sliced(folders.size());
        stem.truncate(std::max<qsizetype>(0, stem.lastIndexOf(u'.')));
    }

    /// Whether that part of the path lies within the label that the rule found.
    [[nodiscard]] bool isLabel(qsizetype start, qsizetype end) const {
        return item->capture.length > 0 && start >= item->capture.start &&
               end <= item->capture.start + item->capture.length;
    }

    /// Empty if that is the class or the split.
    [[nodiscard]] QString parent() const {
        const QString name = folders.section(u'/', -2, -2);
        const bool isOther = isLabel(folders.size() - 1 - name.size(), folders.size() - 1) ||
                             (item->splitFolder && item->splitFolder->end == folders.size() - 1) ||
                             splitFolderOf(name + u'/') || name + u'/' == addedFolder;
        return isOther ? QString() : name;
    }
};

/// The stem without what augmenting or copying has added to it.
QString sourceOf(const QString& stem) {
    static const QRegularExpression added =
        anyCase(R"(^aug(mented)?[_-](?=\D)|\.rf\.[0-9a-f]+$|(?<=\d)[ _-](left|right|front|back)$|)"
                R"(([ _.-]+(aug|augmented|[hv]?flip(ped)?([ _-]?(h|v|lr|ud))?|mirror(ed)?|rot(ated?)?|copy|)"
                R"(blur(red)?|nois[ey]|orig(inal)?)[ _-]?\d*( \(\d+\))?)+$)");
    return QString(stem).remove(added);
}

using Search = NameCache::Search;

/// Gives the candidates for an image's group, the widest first.
using Scheme = QStringList (*)(const Name& name);

QStringList bySubject(const Name& name) { // patient_12/scan3.png, video03_frame007.jpg
    static const QRegularExpression subject =
        anyCase(fill(R"((?<![a-z])(%1|vid|seq|sequence|track|sub|case|study|well|session))"
                     R"((?:[ _-]?id)?[ _-]?([0-9a-f]{8,}|[a-z]{0,2}\d+))",
                     subjectWords));
    QStringList keys;
    for (const QRegularExpressionMatch& match : subject.globalMatch(name.folders + name.stem)) {
        if (!name.isLabel(match.capturedStart(1), match.capturedEnd(1)) &&
            !name.isLabel(match.capturedStart(2), match.capturedEnd(2))) {
            keys << match.captured();
        }
    }
    return keys;
}

QStringList byMember(const Name& name) { // kitchen_frame007.jpg, kitchen/frame007.jpg
    static const QRegularExpression member =
        anyCase(R"(^(.*?)[ _.-]*(?<![a-z])(?:frame|slice|tile|patch)[ _-]?\d)");
    const QRegularExpressionMatch match = member.match(name.stem);
    if (!match.hasMatch()) {
        return {};
    }
    const bool isBare = match.capturedLength(1) == 0 ||
                        name.isLabel(name.folders.size(), name.folders.size() + match.capturedEnd(1));
    return {isBare ? name.parent() : match.captured(1)};
}

QStringList byCounter(const Name& name) { // P017_3.png, 00019_00002_00014.png
    static const QRegularExpression counted = anyCase(R"(^(.*\d[a-z]*)[ _.-]+(?:[a-z]+[ _-]?)?\d{1,6}$)");
    const QRegularExpressionMatch match = counted.match(name.stem);
    const qsizetype end = name.folders.size() + match.capturedEnd(1);
    // The counter is the image's own, and the number before it is not the label.
    return match.hasMatch() && !name.isLabel(end - 1, end) ? QStringList{match.captured(1)} : QStringList();
}

QStringList byFolder(const Name& name) { // benign/P017/3.png
    const QString parent = name.parent();
    return hasDigit(parent) ? QStringList{parent} : QStringList();
}

bool isCameraOrDate(const QString& key) {
    static const QRegularExpression plain = anyCase(
        R"(^\D*((19|20)\d\d[_.-]?[01]\d[_.-]?[0-3]\d\D*|(?<![a-z])(cam|camera|line|station|batch)[ _-]?\d*)$)");
    return plain.match(key).hasMatch();
}

class Guesser {
public:
    Guesser(const Dataset& dataset, NameCache& cache, Job& job)
        : m_dataset(dataset), m_cache(cache), m_job(job), m_stride(dataset.items.size() / 1000 + 1),
          m_groups(dataset.items.size()) {
        for (const ClassInfo& info : dataset.isNumeric ? QList<ClassInfo>() : dataset.classes) {
            m_classes << plainName(info.name);
        }
        m_hasSiblings = isInSample([this](const Item& item) { return sourceAndStemOf(item).size() > 1; });
    }

    QStringList guess() {
        adopt(keysBy(Search::Subject, bySubject));
        adopt(keysBy(Search::Member, byMember));
        for (const QStringList& keys :
             {keysBy(Search::Folder, byFolder), keysBy(Search::Counter, byCounter)}) {
            if (isConvincing(keys)) {
                adopt(keys);
            }
        }
        adopt(siblings());
        return m_groups;
    }

private:
    /// A scheme is tried on all paths only if some of them have it.
    [[nodiscard]] bool isInSample(const std::function<bool(const Item&)>& fits) const {
        for (qsizetype i = 0; i < m_dataset.items.size(); i += m_stride) {
            if (fits(m_dataset.items[i])) {
                return true;
            }
        }
        return false;
    }

    /// For each item, its first candidate that is shared, and not by all.
    [[nodiscard]] QStringList choose(const QList<QStringList>& candidates) const {
        QHash<QString, int> sizes;
        for (const QStringList& keys : candidates) {
            for (const QString& key : keys) {
                ++sizes[key];
            }
        }
        sizes.removeIf([&](const auto& entry) {
            return entry.value() < 2 || entry.value() >= candidates.size() || entry.key().isEmpty() ||
                   m_classes.contains(plainName(entry.key())) || isCameraOrDate(entry.key());
        });
        QStringList chosen;
        for (const QStringList& keys : candidates) {
            const auto first =
                std::ranges::find_if(keys, [&](const QString& key) { return sizes.contains(key); });
            chosen << (first == keys.end() ? QString() : *first);
        }
        return chosen;
    }

    /// One name if the image is its own source.
    [[nodiscard]] QStringList sourceAndStemOf(const Item& item) const {
        return m_cache.find(item, Search::Source, false, [&] {
            const QString stem = Name(item).stem;
            const QString source = sourceOf(stem);
            return source == stem ? QStringList{stem} : QStringList{source, stem};
        });
    }

    [[nodiscard]] QStringList keysBy(Search search, Scheme scheme) const {
        const auto candidatesOf = [&](const Item& item) {
            return m_cache.find(item, search, m_hasSiblings, [&] {
                Name name(item);
                name.stem = m_hasSiblings ? sourceOf(name.stem) : name.stem;
                return clipOf(item.path).isEmpty() ? scheme(name) : QStringList();
            });
        };
        if (!isInSample([&](const Item& item) { return !candidatesOf(item).isEmpty(); })) {
            return {};
        }
        QList<QStringList> candidates;
        for (const Item& item : m_dataset.items) {
            m_job.yield();
            candidates << candidatesOf(item);
        }
        return choose(candidates);
    }

    [[nodiscard]] QStringList siblings() const {
        QList<QStringList> candidates;
        QSet<QString> derived;
        for (const Item& item : m_hasSiblings ? m_dataset.items : QList<Item>()) {
            const QStringList names = sourceAndStemOf(item);
            candidates << names;
            if (names.size() > 1) {
                derived << names.first();
            }
        }
        for (QStringList& keys : candidates) {
            keys.resize(derived.contains(keys.first()) ? 1 : 0);
        }
        return choose(candidates);
    }

    /// Bare numbers count only if most images have them, and each class has several.
    [[nodiscard]] bool isConvincing(const QStringList& keys) const {
        constexpr int fewestGroups = 5;
        QSet<QString> groups;
        QHash<int, QSet<QString>> byClass;
        for (qsizetype i = 0; i < keys.size(); ++i) {
            if (!keys[i].isEmpty()) {
                groups << keys[i];
                for (const int label : m_dataset.isNumeric ? QList<int>() : m_dataset.items[i].labels) {
                    byClass[label] << keys[i];
                }
            }
        }
        const auto several =
            std::ranges::count_if(byClass, [](const QSet<QString>& own) { return own.size() > 1; });
        return groups.size() >= fewestGroups && 2 * keys.count(QString()) <= keys.size() &&
               2 * several >= byClass.size();
    }

    void adopt(const QStringList& keys) {
        for (qsizetype i = 0; i < keys.size(); ++i) {
            m_groups[i] = m_groups[i].isEmpty() ? keys[i] : m_groups[i];
        }
    }

    const Dataset& m_dataset;
    NameCache& m_cache;
    Job& m_job;
    qsizetype m_stride;
    QStringList m_groups;
    QSet<QString> m_classes;
    bool m_hasSiblings = false;
};

/// Whether the split folders each count from the start, so that one name stands for different images.
bool countsAnewInEachSplit(const Dataset& dataset, const QStringList& groups) {
    QHash<QString, ContentHash> trained;
    QList<const Item*> others;
    for (qsizetype i = 0; i < groups.size(); ++i) {
        const Item& item = dataset.items[i];
        if (const auto folder = groups[i].isEmpty() ? std::nullopt : item.splitFolder;
            folder && folder->split == Split::Train) {
            trained[groups[i] + u'/' + Name(item).stem] = item.hash;
        } else if (folder) {
            others << &item;
        }
    }
    return 2 * std::ranges::count_if(others,
                                     [&](const Item* item) {
                                         return trained.value(groups[item - dataset.items.constData()] +
                                                                  u'/' + Name(*item).stem,
                                                              item->hash) != item->hash;
                                     }) >
           others.size();
}

} // namespace

QString frameName(quint64 clip, qint64 frame) {
    return fill("clip-%1_%2.png", QString::number(clip >> 16, 16).rightJustified(12, u'0'),
                toText(frame).rightJustified(6, u'0'));
}

QString clipOf(const QString& path) {
    static const QRegularExpression frame(R"((?:^|/)(clip-[0-9a-f]{12})_\d+[^/]*$)");
    return path.contains(u"clip-") ? frame.match(path).captured(1) : QString();
}

Grouper::Grouper(const QString& pattern) {
    if (!pattern.isEmpty()) {
        const bool bare = QRegularExpression(pattern).captureCount() == 0;
        m_inPath.emplace(LabelRule{.kind = LabelRule::Kind::PathRegex,
                                   .pattern = bare ? u'(' + pattern + u')' : pattern,
                                   .isLiteral = true});
    }
}

QString Grouper::groupOf(const QString& path) const {
    const QString group = m_inPath ? m_inPath->label(path) : QString();
    return m_inPath && group.isEmpty() ? m_inPath->label(path.section(u'/', -1)) : group;
}

QStringList NameCache::find(const Item& item, Search search, bool inSource,
                            const std::function<QStringList()>& read) {
    // The rule's label is no group, and an image that is labelled otherwise has none in its path.
    const std::pair key(item.id, 4 * static_cast<int>(search) + (inSource ? 2 : 0) +
                                     (item.capture.length > 0 ? 1 : 0));
    const auto known = m_found.constFind(key);
    return known != m_found.cend() ? *known : *m_found.insert(key, read());
}

QStringList groupsByName(const Dataset& dataset, NameCache& cache, Job& job) {
    QStringList groups = Guesser(dataset, cache, job).guess();
    if (dataset.splitRule.byFolders && countsAnewInEachSplit(dataset, groups)) {
        for (qsizetype i = 0; i < groups.size(); ++i) {
            if (const auto folder = dataset.items[i].splitFolder; folder && !groups[i].isEmpty()) {
                groups[i].prepend(keyOf(splitChoices, folder->split) + u'/');
            }
        }
    }
    return groups;
}

IdColumn idColumnOf(const QString& name, qsizetype distinct, const QString& example) {
    static const QRegularExpression subject(fill("^(?:(?:%1)(u?id|no|nr|num|number|code|name)?|(?:case|study|"
                                                 "sample|session|sequence|track)(u?id)|(mrn))$",
                                                 subjectWords));
    static const QRegularExpression id(R"((^|[\s_.-])(?i:u?u?id|key)$|[a-z]U?I[dD]$)");
    static const QRegularExpression other(
        "^(class|label|category|tag|type|annotat|labell?er|rater|cam|split|fold)");
    if (const QRegularExpressionMatch match = subject.match(plainName(name)); match.hasMatch()) {
        // A column that is just called "animal" may hold species, and one called "lesion" a yes or a no.
        const bool isId = match.lastCapturedIndex() > 0 ? distinct > 1 : distinct > 3 && hasDigit(example);
        return isId ? IdColumn::Subject : IdColumn::Maybe;
    }
    return name.contains(id) && !plainName(name).contains(other) ? IdColumn::Maybe : IdColumn::No;
}

} // namespace pupil
