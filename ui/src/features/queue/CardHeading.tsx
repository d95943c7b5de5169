/** The heading of a card that has no facts. */
export function CardHeading({ headline }: { headline: string }) {
  return (
    <div className="facts-heading">
      <h2>
        <bdi>{headline}</bdi>
      </h2>
    </div>
  );
}
