export function QuotedLines({ lines }: { lines: string[] }) {
  return (
    <ul className="quoted-lines">
      {lines.map((line, index) => (
        <li key={index}>
          <bdi>{line}</bdi>
        </li>
      ))}
    </ul>
  );
}
