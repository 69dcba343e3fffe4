#include "core/weights/pickle.h"

#include <format>

// The opcodes are named as in Python's pickletools.

namespace apn {
namespace {

using Kind = PickleValue::Kind;

constexpr int maxDepth = 100;

void require(bool condition)
{
    if (!condition) {
        throw damagedFile("the checkpoint's pickle is malformed");
    }
}

void requireShallow(std::size_t depth)
{
    if (depth > maxDepth) {
        throw Error({}, std::format("the checkpoint is nested more than {} levels deep", maxDepth));
    }
}

/// The pickle format's stack machine.
class Machine
{
public:
    Machine(ByteReader& reader, std::deque<PickleValue>& values)
        : m_reader(&reader)
        , m_values(&values)
    {
    }

    const PickleValue* run(std::size_t maxSteps)
    {
        for (std::size_t step = 0; step < maxSteps; ++step) {
            const auto code = number<quint8>();
            if (code == '.') { // STOP
                return pop();
            }
            if (!readConstant(code) && !readContainer(code) && !readCall(code) && !readBookkeeping(code)) {
                throw damagedFile(
                    std::format("the checkpoint's pickle has the unknown opcode {:#04x}", code));
            }
        }
        throw Error({},
                    std::format("the checkpoint's pickle is longer than the limit of {} steps", maxSteps));
    }

private:
    bool readConstant(quint8 code)
    {
        switch (code) {
        case 'N': // NONE
            return push({});
        case 'G': // BINFLOAT
            m_reader->take(8);
            return push({});
        case 0x88: // NEWTRUE
        case 0x89: // NEWFALSE
            return pushInteger(code == 0x88 ? 1 : 0);
        case 'K': // BININT1
            return pushInteger(number<quint8>());
        case 'M': // BININT2
            return pushInteger(number<quint16>());
        case 'J': // BININT
            return pushInteger(number<qint32>());
        case 0x8A: // LONG1
            return pushLong(m_reader->take(number<quint8>()));
        case 'U':  // SHORT_BINSTRING
        case 'C':  // SHORT_BINBYTES
        case 0x8C: // SHORT_BINUNICODE
            return pushText(number<quint8>());
        case 'T': // BINSTRING
        case 'B': // BINBYTES
        case 'X': // BINUNICODE
            return pushText(number<quint32>());
        case 0x8D: // BINUNICODE8
        case 0x8E: // BINBYTES8
        case 0x96: // BYTEARRAY8
            return pushText(number<quint64>());
        default:
            return false;
        }
    }

    bool readContainer(quint8 code)
    {
        switch (code) {
        case '}': // EMPTY_DICT
            return push({.kind = Kind::Dictionary});
        case ']':  // EMPTY_LIST
        case ')':  // EMPTY_TUPLE
        case 0x8F: // EMPTY_SET
            return pushSequence(0);
        case 0x85: // TUPLE1
        case 0x86: // TUPLE2
        case 0x87: // TUPLE3
            return pushSequence(code - 0x84);
        case 't':  // TUPLE
        case 0x91: // FROZENSET
            return pushSequence(countSinceMark());
        case 'a': // APPEND
            return addToContainer(1);
        case 's': // SETITEM
            return addToContainer(2);
        case 'e':  // APPENDS
        case 'u':  // SETITEMS
        case 0x90: // ADDITEMS
            return addToContainer(countSinceMark());
        default:
            return false;
        }
    }

    bool readCall(quint8 code)
    {
        switch (code) {
        case 'c': { // GLOBAL
            const std::string_view module = line();
            return push({.kind = Kind::Name, .module = module, .text = line()});
        }
        case 0x93: { // STACK_GLOBAL
            const std::string_view name = pop()->text;
            return push({.kind = Kind::Name, .module = pop()->text, .text = name});
        }
        case 0x92: // NEWOBJ_EX
            pop();
            [[fallthrough]];
        case 'R':    // REDUCE
        case 0x81: { // NEWOBJ
            const PickleValue* arguments = pop();
            const PickleValue* callee = pop();
            return push({.kind = Kind::Object,
                         .depth = arguments->depth + 1,
                         .module = callee->module,
                         .text = callee->text,
                         .arguments = arguments});
        }
        case 'Q': // BINPERSID
            return push({.kind = Kind::Persistent, .arguments = pop()});
        default:
            return false;
        }
    }

    bool readBookkeeping(quint8 code)
    {
        switch (code) {
        case 0x80: // PROTO
        case 0x95: // FRAME
            m_reader->take(code == 0x80 ? 1 : 8);
            return true;
        case '(': // MARK
            m_marks.push_back(m_stack.size());
            requireShallow(m_marks.size());
            return true;
        case '0': // POP
        case 'b': // BUILD: an object's attributes are of no use here
            pop();
            return true;
        case 'q': // BINPUT
            return remember(number<quint8>());
        case 'r': // LONG_BINPUT
            return remember(number<quint32>());
        case 0x94: // MEMOIZE
            return remember(m_memo.size());
        case 'h': // BINGET
            return recall(number<quint8>());
        case 'j': // LONG_BINGET
            return recall(number<quint32>());
        default:
            return false;
        }
    }

    template <typename Integer>
    Integer number()
    {
        return m_reader->number<Integer>();
    }

    std::string_view line()
    {
        constexpr qsizetype maxLength = 256;
        const qsizetype length = m_reader->rest().left(maxLength).indexOf('\n');
        return m_reader->take(length < 0 ? UINT64_MAX : length + 1).chopped(1);
    }

    bool push(PickleValue value)
    {
        requireShallow(value.depth);
        m_stack.push_back(&m_values->emplace_back(std::move(value)));
        return true;
    }

    bool pushInteger(std::int64_t value) { return push({.kind = Kind::Integer, .integer = value}); }
    bool pushText(quint64 length) { return push({.kind = Kind::Text, .text = m_reader->take(length)}); }

    /// From two's complement, least significant byte first.
    bool pushLong(QByteArrayView bytes)
    {
        if (bytes.size() > 8) {
            return push({});
        }
        const bool negative = !bytes.isEmpty() && static_cast<quint8>(bytes.back()) >= 0x80;
        return pushInteger(
            ByteReader(bytes.toByteArray().leftJustified(8, negative ? '\xFF' : '\0')).number<qint64>());
    }

    bool pushSequence(std::size_t count)
    {
        PickleValue sequence{.kind = Kind::Sequence};
        moveInto(sequence, count);
        return push(std::move(sequence));
    }

    bool addToContainer(std::size_t count)
    {
        require(count < m_stack.size());
        moveInto(*m_stack[m_stack.size() - count - 1], count);
        return true;
    }

    void moveInto(PickleValue& container, std::size_t count)
    {
        require(count <= m_stack.size());
        for (const PickleValue* item : std::span(m_stack).last(count)) {
            container.items.push_back(item);
            container.depth = std::max(container.depth, item->depth + 1);
            requireShallow(container.depth);
        }
        m_stack.resize(m_stack.size() - count);
    }

    PickleValue* pop()
    {
        require(!m_stack.empty());
        PickleValue* value = m_stack.back();
        m_stack.pop_back();
        return value;
    }

    std::size_t countSinceMark()
    {
        require(!m_marks.empty() && m_marks.back() <= m_stack.size());
        const std::size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return count;
    }

    bool remember(std::size_t index)
    {
        // Python numbers what it remembers in order, from 0 or 1.
        require(index <= m_values->size() && !m_stack.empty());
        m_memo.resize(std::max(m_memo.size(), index + 1));
        m_memo[index] = m_stack.back();
        return true;
    }

    bool recall(std::size_t index)
    {
        require(index < m_memo.size() && m_memo[index] != nullptr);
        m_stack.push_back(m_memo[index]);
        return true;
    }

    ByteReader* m_reader;
    std::deque<PickleValue>* m_values;
    std::vector<PickleValue*> m_stack;
    std::vector<std::size_t> m_marks;
    std::vector<PickleValue*> m_memo;
};

} // namespace

Pickle::Pickle(ByteReader& reader, std::size_t maxSteps)
    : m_root(Machine(reader, m_values).run(maxSteps))
{
}

} // namespace apn
