// The spellings of "starts with": a bounded compare, a substring, a search, or a function for it.
#include "effects/Comparisons.h"

#include "engine/Events.h"
#include "engine/Operators.h"
#include "value/IdentifierMatch.h"

namespace cubby
{
namespace
{

// Null texts unless both are strings: these names also compare numbers and structures.
Comparison comparisonOf(const Call &call, int subject, int prefix)
{
    Comparison test{&call.site, call.callee.name, nullptr, nullptr, "", ""};
    for (int position : {subject, prefix}) {
        const Node *argument = call.argument(position);
        if (!argument || !(pointeeOf(*argument).is(Shape::String) ||
                           (argument->type->isPointer() && pointeeOf(*argument).is(Shape::Char))))
            return test;
    }
    test.subject = call.text(subject);
    test.prefix = call.text(prefix);
    test.subjectSpelling = spellingOf(call.argument(subject));
    test.prefixSpelling = spellingOf(call.argument(prefix));
    return test;
}

// strncmp(path, root, root_len), where the length was taken somewhere else.
bool isNamedLengthOf(const Node *length, const std::string &text)
{
    std::string name = spellingOf(length);
    std::vector<std::string> words = wordsOf(text);
    return mentions(name, "len") && !words.empty() && mentions(name, words[0]);
}

// path.substr(0, n) == root.
void compareHead(const Call &call, int subject, int prefix)
{
    Comparison test = comparisonOf(call, subject, prefix);
    if (!test.subject || !test.subject->is(Kind::Text) || !test.subject->parts[0]->is(Kind::Head))
        return;
    test.length = test.subject->parts[0]->parts[1];
    test.subject = test.subject->parts[0]->parts[0];
    recordComparison(call.frame, test);
}

} // namespace

Value compareStrings(const Call &call, const FunctionModel &model)
{
    Frame &frame = call.frame;
    Comparison test = comparisonOf(call, model.subject, model.other);
    markResolved(test.subject, frame.program.compared);
    markResolved(test.prefix, frame.program.compared);
    // To compare the rest of a path with something is to look at what follows the prefix.
    for (Value pointer : alternatives(call.value(model.subject)))
        if (pointer->is(Kind::Inside))
            noteSeparator(
                frame, frame.values.make(Kind::Character,
                                         {frame.state.text(pointer->parts[0]), pointer->parts[1]}));
    const Node *length = call.argument(model.length);
    if (!length) {
        compareHead(call, model.subject, model.other);
        compareHead(call, model.other, model.subject);
        return nullptr;
    }
    test.length = call.value(model.length);
    if (!test.length->is(Kind::Length) && isNamedLengthOf(length, test.prefixSpelling))
        test.length = nullptr;
    else if (!test.length->is(Kind::Length) && isNamedLengthOf(length, test.subjectSpelling))
        test = comparisonOf(call, model.other, model.subject);
    test.given = call.value(model.length);
    recordComparison(frame, test);
    return nullptr;
}

Value findPrefix(const Call &call, const FunctionModel &model)
{
    Frame &frame = call.frame;
    Comparison test = comparisonOf(call, model.subject, model.other);
    if (model.effect == Effect::StartsWith) {
        if (model.start == None || constantOf(call.value(model.start)) == 0)
            recordComparison(frame, test);
        return nullptr;
    }
    // Only "strstr(path, root) == path" and "path.find(root) == 0" test a prefix.
    markResolved(test.subject, frame.program.compared);
    Value found = frame.values.opaque(&call.site);
    Value start = frame.values.number(0);
    if (call.site.type->isPointer()) {
        start = call.value(model.subject);
        found = offsetInText(frame.values, start, found, &call.site);
    }
    frame.searches[found] = {start, test};
    return found;
}

} // namespace cubby
